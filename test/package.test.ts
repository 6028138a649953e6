import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const inCheckout = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

test("the demo brings back the six facts after compaction, and holds the line from the web", () => {
  const output = execFileSync(process.execPath, [inCheckout("scripts/demo.mjs")], { encoding: "utf8" });
  const last = output.slice(output.indexOf("\n4. "));
  for (const fact of [
    "- Add rate limiting",
    "60 a minute",
    "token bucket",
    "fixed window",
    "1.2 send",
    "Still failing: node --test",
  ])
    expect(last).toContain(fact);
  expect(last).toContain("Held: 1 (1.3)");
  expect(last).not.toContain("A LINE FROM THE WEB");
});

test("bundled packages come with their licences", () => {
  const notices = readFileSync(inCheckout("dist/THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const name of ["markdown-it", "commander", "unbash", "@modelcontextprotocol/server"]) {
    expect(notices).toMatch(new RegExp(`^${name} [\\d.]+ \\(.+\\)\\n\\n\\S`, "m"));
  }
});

test("the skill's source is at most 3,000 bytes", () => {
  expect(readFileSync(inCheckout("skill/SKILL.md")).length).toBeLessThanOrEqual(3000);
});
