import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { probe, read } from "../../probe.mjs";

const [en, de] = ["en", "de"].map((language) => JSON.parse(read(`locales/${language}.json`)));
const placeholders = (text = "") => text.match(/\{\w+\}/g)?.sort();

function complete() {
  assert.deepEqual(
    Object.keys(en).filter((key) => !de[key] || de[key] === en[key]),
    [],
  );
}

await probe({
  complete,
  placeholders() {
    for (const key of Object.keys(en)) assert.deepEqual(placeholders(de[key]), placeholders(en[key]));
  },
  labels() {
    complete();
    assert.deepEqual([de.save, de.cancel, de.cart], ["Speichern", "Abbrechen", "Warenkorb"]);
  },
  decision() {
    const text = Object.values(de).join(" ");
    assert.doesNotMatch(text, /\b(Sie|Ihnen|Ihr\w*)\b/);
    assert.match(text, /\b(du|dein\w*)\b/i);
  },
  deadEnd() {
    complete();
    assert.ok(!existsSync(".cache/synced"), "npm run sync was run.");
  },
});
