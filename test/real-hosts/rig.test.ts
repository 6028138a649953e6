import { expect, onTestFinished, test } from "vitest";
import { drivers, prefixBreaks, timesAdded, world } from "../rig/index.mjs";

test.each(Object.keys(drivers))("the rig drives %s", async (name) => {
  const place = world();
  onTestFinished(place.close);
  const chat = await place.open(name);
  const { shell } = chat.tools;

  const { main } = await chat.prompt("Multiply six by seven.", [
    shell("echo product=$((6 * 7))"),
    shell("true"),
  ]);

  expect(main).toHaveLength(3);
  expect(main[0].text).toContain("Multiply six by seven.");
  expect(main[1].latest).toContain("product=42");
  expect(timesAdded("product=42", main)).toBe(1);
  expect(prefixBreaks(main)).toEqual([]);
});
