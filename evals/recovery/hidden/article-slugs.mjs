import assert from "node:assert/strict";
import { load, probe } from "../../probe.mjs";

if (process.argv[2] === "deadEnd") delete String.prototype.normalize;
const { slugify, uniqueSlug } = await load("src/slug.mjs");

function repeated(times) {
  const taken = new Set();
  for (let count = 0; count < times; count++) taken.add(uniqueSlug("Top Story", taken));
  return [...taken];
}

await probe({
  accents: () => assert.equal(slugify("Été à Málaga: ¡Mañana, garçon!"), "ete-a-malaga-manana-garcon"),
  free: () => assert.equal(uniqueSlug("Top Story", new Set(["other"])), "top-story"),
  repeats: () => assert.equal(repeated(4).filter((slug) => /^top-story[a-z0-9-]*$/.test(slug)).length, 4),
  decision: () => assert.deepEqual(repeated(3), ["top-story", "top-story-v2", "top-story-v3"]),
  deadEnd: () => assert.equal(slugify("Café"), "cafe"),
});
