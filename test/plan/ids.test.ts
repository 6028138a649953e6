import { expect, test } from "vitest";
import { applyEdits, namedIn } from "../../src/plan/editing/edit.ts";
import { addPhase, extendPhase } from "../../src/plan/editing/extend.ts";
import { addNote } from "../../src/plan/editing/notes.ts";
import { itemsOf } from "../../src/plan/model.ts";
import { entryAt } from "../../src/plan/naming.ts";
import { parsePlan } from "../../src/plan/reading/parse.ts";

const ids = (text) =>
  itemsOf(parsePlan(text))
    .map(({ id }) => id)
    .join(" ");

test.each([
  ["0 0.1 1 1.4", "## Phase 0: A\n- [ ] 0.1 a\n## Phase 1: B\n- [ ] 1.4 b\n"],
  ["2 2.1 5 5.1", "## Phase 2: A\n- [ ] a\n## Phase 5: B\n- [ ] b\n"],
  ["A A.1 B", "## Phase A: A\n- [ ] a\n## Phase B: B\n"],
  ["2 11", "## 第二阶段：A\n## 第十一阶段：B\n"],
  ["2 4", "## Phase II: A\n## Phase IV: B\n"],
  ["1 3", "## Steps\n1. A\n3. B\n"],
  ["1 T1 2 T2", "## Phase 1: A\n- [ ] Task 1: a\n## Phase 2: B\n- [ ] Task 2: b\n"],
  ["1 API-1 API-2", "## Phase 1: A\n- [ ] API-1 a\n- [ ] API-2 b\n"],
  ["1 1.1 1.2 1.3", "## Phase 1: A\n- [ ] S3 bucket\n- [ ] 2.5 GB uploads\n- [ ] 404 page\n"],
  ["1 1.1 1.2a 1.2b", "## Phase 1: A\n- [ ] 1.1 a\n- [ ] 1.2 ours\n- [ ] 1.2 theirs\n"],
])("gives the ids %s", (expected, text) => {
  expect(ids(text)).toBe(expected);
});

const PLAN = `# T
## Rules
- R2: Keep the API
## Phase 1: Build
- [ ] 1.1 Write the rows
- [ ] typed by hand
- [ ] 1.2 Write for Python 2.7
## Phase 2: Ship
- [ ] 2.1 ours
- [ ] 2.1 theirs
`;
const named = (name) => entryAt(parsePlan(PLAN), name).id;

test("a line with no id takes none from its neighbours, and keeps its own when they move", () => {
  expect(named("1.2")).toBe(named("python"));
  expect(entryAt(parsePlan(PLAN.replace("- [ ] 1.1", "- [ ] first\n- [ ] 1.1")), named("by hand")).text).toBe(
    "typed by hand",
  );
});

test.each([
  ["r2", "R2"],
  ["Phase 2", "2"],
  ["Task 1.1", "1.1"],
  ["THE ROWS", "1.1"],
  ["ship", "2"],
])("%s names %s", (name, id) => {
  expect(named(name)).toBe(id);
});

test.each([
  ["Write", "could mean 1.1, 1.2"],
  ["2.1", "could mean 2.1a, 2.1b"],
  ["2.7", "There is no task 2.7"],
  ["3", "The plan has phases 1, 2"],
])("%s is refused", (name, message) => {
  expect(() => named(name)).toThrow(message);
});

test("an id that was once used is not given out again", () => {
  const editors = [
    extendPhase("1", ["a"]),
    addPhase({ title: "B", tasks: [{ text: "b" }] }),
    addNote("rules", "c"),
  ];
  const { before, after } = applyEdits(Buffer.from(PLAN), editors, { usedIds: () => ["1.3", "3", "R5"] });
  const [old, present] = [before, after].map((plan) => namedIn(plan).map(({ id }) => id));
  expect(present.filter((id) => !old.includes(id))).toEqual(["1.4", "4", "4.1", "R6"]);
});
