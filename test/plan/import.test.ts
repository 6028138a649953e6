import { expect, test } from "vitest";
import { importPlan } from "../../src/plan/editing/import.ts";
import { renderPlan } from "../../src/plan/editing/template.ts";
import { readPlan } from "../../src/plan/reading/entries.ts";

const imported = (markdown) => readPlan(renderPlan(importPlan(markdown)));

const ACCEPTED = `# Negate with --no-

## Context
Flags cannot be turned off. \`npm test -- flags\` shows it.

**Constraint:** Node 20 must keep working.

## Constraints
- Leave the public API
  as it is
- No new dependencies

## Steps
1. Parse
   - read the prefix
2. Document

## Notes
- Don't touch the changelog

## Verification
\`\`\`sh
npm test # all of it
\`\`\`
`;

test("keeps the title whole, constraints as rules and the test command as the last check", () => {
  const { goal, rules, phases } = imported(ACCEPTED).plan;
  expect(goal).toBe("Negate with --no-");
  expect(rules.map(({ text }) => text)).toEqual([
    "Node 20 must keep working.",
    "Leave the public API as it is",
    "No new dependencies",
    "Don't touch the changelog",
  ]);
  expect(phases).toMatchObject([
    { title: "Parse", tasks: [{ id: "1.1", text: "read the prefix" }], checks: [] },
    { title: "Document", checks: [{ command: "npm test" }] },
  ]);
});

test.each(["`npm install vitest`", "`src/a.test.ts`", "`npm run test:watch`"])("%s is no check", (code) => {
  expect(
    imported(`# T\n## Steps\n1. Use ${code}\n2. B\n`).plan.phases.flatMap(({ checks }) => checks),
  ).toEqual([]);
});

test("what is made from a marked line is marked", () => {
  const marked = ACCEPTED.replace(/(--no-|the prefix|dependencies|2\. Document)$/gm, "$1 <!-- held -->");
  expect(imported(marked).entries.flatMap(({ text, marked }) => (marked ? text : []))).toEqual([
    "Negate with --no-",
    "read the prefix",
    "Document",
    "No new dependencies",
  ]);
});
