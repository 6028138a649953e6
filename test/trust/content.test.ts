import { expect, test } from "vitest";
import { hashOf } from "../../src/trust/content.ts";

test("a text has one hash, however much was hashed before it", () => {
  const texts = ["abc", "é 已完成 ✅ \ud83d"];
  const first = texts.map(hashOf);
  hashOf("x".repeat(100_000));
  expect(texts.map(hashOf)).toEqual(first);
  expect(first[0]).toBe("ungWv48Bz-pBQUDe");
});
