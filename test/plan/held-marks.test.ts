import { describe, expect, test } from "vitest";
import { setMarks } from "../../src/plan/editing/held-marks.ts";
import { readPlan } from "../../src/plan/reading/entries.ts";
import { DIALECTS, ENCODINGS } from "./dialects.ts";

const NAMED = { name: "2027-01-03-limits" };
const mark = (text, wanted) => Buffer.from(setMarks(Buffer.from(text), NAMED, wanted)).toString();
const marked = (text) =>
  readPlan(text, NAMED).entries.flatMap(({ role, text, marked }) => (marked ? `${role}: ${text}` : []));

describe.each(Object.entries(DIALECTS))("in the %s dialect", (_, text) => {
  test("marks cover every entry, and change no reading", () => {
    const before = readPlan(text, NAMED);
    expect(
      readPlan(
        mark(text, () => true),
        NAMED,
      ),
    ).toEqual({
      plan: before.plan,
      entries: before.entries.map((entry) => ({ ...entry, marked: true })),
    });
  });

  test.each(Object.entries(ENCODINGS))("taking them off gives the %s bytes back", (_, encode) => {
    const bytes = encode(text.replaceAll("\n", "\r\n"));
    const held = setMarks(bytes, NAMED, () => true);
    expect(setMarks(held, NAMED, () => true)).toBe(held);
    expect(setMarks(held, NAMED, () => false)).toEqual(bytes);
  });
});

test("a reason and a name have marks of their own", () => {
  const text = "# T\n## Phase 1: A\n- [ ] call (blocked: no key)\n";
  const held = mark(text, ({ role }) => role === "reason" || role === "name");
  expect(held).toBe(
    "# T <!-- held: name -->\n## Phase 1: A\n- [ ] call (blocked: no key) <!-- held: reason -->\n",
  );
  expect(marked(held)).toEqual([`name: ${NAMED.name}`, "reason: no key"]);
});

test("releasing a task keeps its reason held", () => {
  const text = "## Phase 1: A\n- [ ] call (blocked: no key) <!-- held -->\n";
  expect(marked(text)).toEqual(["task: call", "reason: no key"]);
  expect(marked(mark(text, ({ role }) => role === "reason"))).toEqual(["reason: no key"]);
});

test("a row's mark goes in its last cell", () => {
  const table = "| Phase | Status |\n|-|-|\n| A | done |\n";
  expect(mark(table, ({ text }) => text === "A")).toContain("| A | done <!-- held --> |\n");
});

test.each([
  "one <!-- held -->\n  two",
  "one\n  two <!-- held -->",
  "one <!-- held --> two",
  "one two\n  <!-- held -->",
  "one two <!--\n  held -->",
])("a mark counts wherever rewrapping leaves it: %j", (task) => {
  expect(marked(`## Phase 1: A\n- [ ] a\n- [ ] ${task}\n- [ ] b\n`)).toEqual(["task: one two"]);
});

test("a mark within a check's command is part of the command", () => {
  const text = "## Phase 1: A\n- **Check:** `grep '<!-- held -->' a`\n";
  expect(marked(text)).toEqual([]);
  expect(marked(mark(text, ({ role }) => role === "check"))).toEqual(["check: grep '<!-- held -->' a"]);
});
