import { expect, test } from "vitest";
import { currentPhase, isFinished, isOpen } from "../../src/plan/model.ts";
import { parsePlan } from "../../src/plan/reading/parse.ts";

const summary = (text) => parsePlan(text).phases.map(({ id, title, status }) => `${id} ${title}: ${status}`);
const next = (text) => currentPhase(parsePlan(text))?.tasks.find(isOpen);
const DONE = "# T\n## Phase 1: A\n- [x] a\n";

test.each([
  [
    "a row that only continues the one above",
    "| ID | What | Status |\n|-|-|-|\n| 1 | Load | Done |\n| | Headers first. |\n| 2 | Print | Todo |\n| | One a line. | |\n",
    ["1 Load: complete", "2 Print: pending"],
  ],
  [
    "a phase at another heading level",
    "# T\n## Phase 3: Ship\n- sign it\n## Phases\n### Phase 1: A\nStatus: done\n### Phase 2: B\nStatus: done\n",
    ["3 Ship: pending", "1 A: complete", "2 B: complete"],
  ],
  [
    "the same, set off by a dash",
    "# T\n## Phase 3 — Ship\n## Phases\n### Phase 1 — A ✅\n### Phase 2 — B ✅\n",
    ["3 Ship: pending", "1 A: complete", "2 B: complete"],
  ],
  [
    "a range of phases",
    "### Phase A: Fixes — COMPLETE\n### Phase B–D: All items complete. See the log.\n",
    ["A Fixes: complete", "B-D Phase B–D: complete"],
  ],
  [
    "a stale (Current)",
    "## Phase 1: A (Current)\n- [x] a\n## Phase 2: B\n- [ ] b\n",
    ["1 A: complete", "2 B: pending"],
  ],
  ["a choice that nobody made", "## Phase 1: A\nStatus: ✅ Done / ⬜ Not started\n", ["1 A: pending"]],
  [
    "what is left of an older list",
    "# T\n1. Api ✓\n   - [x] a\n2. Pages\n   - [ ] b\n\n\n1. Old idea\n   - note\n",
    ["1 Api: complete", "2 Pages: pending"],
  ],
  [
    "a heading that ends in Phase as one of several",
    "# T\n## Design Phase\n- [x] a\n- [x] b\n## Polish\n- [ ] c\n",
    ["1 Design Phase: complete", "2 Polish: pending"],
  ],
  [
    "parked work",
    "# T\n## Phases\n### Phase 1: A\n- [x] a\n## Backlog\n### Phase 99: Themes\n- [ ] some day\n",
    ["1 A: complete"],
  ],
  [
    "two lists in separate sections",
    "# T\n## Server\n- [x] Phase 1: A\n- [x] Phase 2: B\n## Client\n- [ ] Phase 3: C\n- [ ] Phase 4: D\n",
    ["1 A: complete", "2 B: complete", "3 C: pending", "4 D: pending"],
  ],
  [
    "a parent that is ticked over an open child",
    "## Tasks\n- [x] Build\n  - [ ] quote commas\n- [x] Docs\n",
    ["1 Build: in_progress", "2 Docs: complete"],
  ],
])("reads %s", (_, text, expected) => {
  expect(summary(text)).toEqual(expected);
});

test.each([
  ["under a complete phase", `${DONE}- [ ] b\n- **Status:** complete\n`],
  ["with no bullet", `${DONE}    [x] c\n    [ ] b\n`],
  ["beside a tick", `${DONE}- [ ] b ✓\n`],
  ["of unknown meaning", `${DONE}- [?] b\n`],
])("a box %s is the next task", (_, text) => {
  expect(next(text).text).toBe("b");
  expect(isFinished(parsePlan(text))).toBe(false);
});

test.each([
  ["conflict", 4, `${DONE}<<<<<<< HEAD\n- [x] b\n=======\n- [x] c\n>>>>>>> x\n`],
  ["unclosed-fence", 4, `${DONE}~~~\n## Phase 2: B\n`],
  ["unclosed-fence", 8, `${DONE}~~~md\n~~~sh\nls\n~~~\n~~~\n- [ ] b\n~~~sh\nls\n~~~\n`],
  ["unclosed-comment", 4, `${DONE}<!--\n## Phase 2: B\n`],
  ["unknown-box", 4, `${DONE}- [?] b\n`],
  ["open-box", 5, `${DONE}## Success criteria\n- [ ] fast\n`],
  ["open-box", 8, `${DONE}\nProse.\n\n\n        - [ ] too far in\n`],
  ["open-box", 2, "~~~md\n- [ ] the whole plan\n~~~\n"],
  ["invalid-text", 4, `${DONE}- [x] caf\ufffd\n`],
  [
    "contradiction",
    5,
    "## Phases\n- [ ] Phase 1: A\n- [ ] Phase 2: B\n## Status\n**Phase 1-2 Complete** - nice.\n",
  ],
])("%s at line %d keeps a plan open", (kind, line, text) => {
  const plan = parsePlan(text);
  expect(plan.doubts).toEqual([{ kind, line }]);
  expect(isFinished(plan)).toBe(false);
});

test.each([
  ["an example", `${DONE}~~~\n- [ ] b\n<<<<<<< HEAD\n~~~\n<!--\n- [ ] c\n-->\n`],
  ["a skipped task", `${DONE}- [ ] b (skipped)\n`],
  ["a skipped phase", `${DONE}## Phase 2: B (skipped)\n- [ ] b\n`],
])("the open box of %s does not", (_, text) => {
  expect(isFinished(parsePlan(text))).toBe(true);
});

test.each([
  "- [ ] drop the tables (blocked:\n      waiting for the\n      restore)",
  "- [ ] drop the\ntables (blocked: waiting for the restore)",
  "- [ ] drop the tables\n      (blocked: waiting for the restore)",
])("a wrapped task keeps its text and reason: %j", (task) => {
  expect(next(`## Phase 1: A\n${task}\n`)).toMatchObject({
    text: "drop the tables",
    reason: "waiting for the restore",
  });
});

test("a phase with no tasks gives its plain bullets as steps", () => {
  expect(parsePlan("## Phase 1: A\n- read it\n  - closely\n- **Status:** pending\n").phases[0].steps).toEqual(
    ["read it"],
  );
});

test("a long line of hashes does not stall the search for open boxes", () => {
  const plan = parsePlan(`## Phase 1: A\n- [x] a\n\n${"#".repeat(5000)}\n\n## [ ] b\n`);
  expect(plan.doubts).toEqual([{ kind: "open-box", line: 6 }]);
});
