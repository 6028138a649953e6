import { describe, expect, test } from "vitest";
import { currentPhase, isFinished } from "../../src/plan/model.ts";
import { parsePlan } from "../../src/plan/reading/parse.ts";
import { DIALECTS } from "./dialects.ts";

const titles = (text) => parsePlan(text).phases.map(({ title }) => title);
const statuses = (text) => parsePlan(text).phases.map(({ status }) => status);
const task = (line) => parsePlan(`## Phase 1: A\n- ${line}\n`).phases[0].tasks[0];

describe.each(Object.entries(DIALECTS))("%s", (_, text) => {
  test("gives the same phases", () => {
    const plan = parsePlan(text);
    expect(plan.goal).toBe("Add limits");
    expect(titles(text)).toEqual(["Design", "Build", "Ship"]);
    expect(statuses(text)).toEqual(["complete", expect.stringMatching(/in_progress|pending/), "pending"]);
    expect(currentPhase(plan).id).toBe("2");
  });

  test.each([
    ["CRLF", (clean) => clean.replaceAll("\n", "\r\n")],
    ["CR", (clean) => clean.replaceAll("\n", "\r")],
    ["trailing spaces", (clean) => clean.replaceAll("\n", "  \n")],
    ["no final line end", (clean) => clean.trimEnd()],
    ["no-break spaces", (clean) => clean.replaceAll(" ", "\u00a0")],
    ["decomposed letters", (clean) => clean.normalize("NFD")],
    ["front matter", (clean) => `---\nauthor: a\ndate: b\n---\n${clean}`],
  ])("reads the same with %s", (_, vary) => {
    expect(parsePlan(vary(text))).toEqual(parsePlan(text));
  });
});

test("fences and comments hold no phases or tasks", () => {
  const hidden = "### Phase 9: Hidden\n- [ ] hidden\n- **Status:** complete";
  const plan = parsePlan(
    `### Phase 1: A\n- [ ] a\n\`\`\`\n${hidden}\n\`\`\`\n<!--\n${hidden}\n-->\n~~~\n${hidden}\n~~~\n`,
  );
  expect(plan.phases).toEqual([
    {
      id: "1",
      title: "A",
      status: "pending",
      tasks: [{ id: "1.1", text: "a", status: "pending" }],
      checks: [],
    },
  ]);
});

test("a details tag does not hide the tasks in it", () => {
  expect(statuses("## Phase 1: A\n<details>\n- [x] a\n</details>\n")).toEqual(["complete"]);
});

test("a rule typed straight under a status does not make it a heading", () => {
  expect(statuses("### Phase 1: A\n**Status:** complete\n---\n### Phase 2: B\n")).toEqual([
    "complete",
    "pending",
  ]);
});

test("a stated status outranks checkboxes and a stale Current Phase line", () => {
  const plan = parsePlan(
    "## Current Phase\nPhase 1: A\n### Phase 1: A\n- [ ] a\n- Status: done\n### Phase 2: B\n- [x] b\n- Status: WIP\n",
  );
  expect(plan.phases.map(({ status }) => status)).toEqual(["complete", "in_progress"]);
});

test("a coloured dot is a priority, not a status", () => {
  expect(statuses("## Phase 1: A 🟢\n- [ ] a\n## Phase 2: B 🟡\n- [ ] b\n")).toEqual(["pending", "pending"]);
});

test("headings that only mention a phase are not phases", () => {
  const text =
    "# Phase 7 plan\n## Phase 30 notes\n## Phases\n### Phase 1: A\n- [x] a\n#### Phase 1.1\n### Phase 2: B\n- [ ] b\n## Log\n### Phase 1 results\nFine.\n";
  expect(titles(text)).toEqual(["A", "B"]);
});

test("an overview and the details under it are one set of phases", () => {
  const { phases } = parsePlan(
    "## Phases\n- [ ] Phase 1: Design\n- [ ] Phase 2: Build\n## Phase 1: Design\n- [ ] sketch\n",
  );
  expect(phases.map(({ tasks }) => tasks.length)).toEqual([1, 0]);
});

test("a plan that is declared complete speaks for phases that state nothing", () => {
  expect(statuses("## Phases\n1. A\n2. B\n## Status\nAll right.\n")).toEqual(["pending", "pending"]);
  expect(statuses("## Phases\n1. A\n2. B\n## Status\n- Done: the first\n")).toEqual(["pending", "pending"]);
  expect(statuses("## Phases\n1. A\n2. B\n## Status\n**Complete** - shipped\n")).toEqual([
    "complete",
    "complete",
  ]);
});

test("a plan with no phases has its goal or its title", () => {
  expect(parsePlan("# Task Plan: Tidy up\nSome prose.\n")).toMatchObject({ goal: "Tidy up", phases: [] });
  expect(parsePlan("# T\n## Goal\nOne sentence\nthat wraps.\n\nMore.\n").goal).toBe(
    "One sentence that wraps.",
  );
  expect(isFinished(parsePlan("Fix the login\n"))).toBe(false);
  expect(isFinished(parsePlan(""))).toBe(true);
});

test.each([
  "[x] write it",
  "[X] write it ✅",
  "[x] ✅ write it",
  "[x] write it (done)",
  "[x] write it (Done, 12 tests)",
  "[x] write it — done 2027-01-03",
  "[x] write it - DONE",
  "[x] write it **DONE**",
  "[x] write it [complete]",
  "[x] ~~write it~~",
  "[x] ~~write it~~ ✔️ 已完成",
  "[x] **write it** ✅ (2027-01-03)",
  "[x] DONE: write it",
  "[x] write it（已完成）",
])("the text stays the same when it is ticked as %s", (line) => {
  expect(task(line)).toMatchObject({ text: "write it", status: "complete" });
});

test.each([
  "Set the status to `complete`",
  "Show a ✅ icon on success",
  "Add states: done, failed",
  "Handle both (pending, done)",
  "Refactor (complete rewrite)",
  "List (pending) orders first",
  "Match src/**/*.ts and test/**/*.ts",
  "Status: show it in the header",
  "Read [done](docs/done.md)",
  "完成用户登录",
  "Add order state: shipped",
  "Add order state: pending",
  "Move pending → done",
  "Show users (active)",
  "Rename the flag - active",
  "Negate with --no-",
  "Explain <!-- in templates",
])("a task that speaks of statuses keeps its text: %s", (text) => {
  expect(task(`[ ] ${text}`)).toMatchObject({ text, status: "pending" });
});

test.each([
  "[ ] call (blocked: no key (yet))",
  "[ ] call — BLOCKED: no key (yet)",
  "[!] call (blocked: no key (yet))",
])("reads the reason in %s", (line) => {
  expect(task(line)).toMatchObject({ text: "call", status: "blocked", reason: "no key (yet)" });
});

test("a wrapped task is one line, and stays so when its last line is marked", () => {
  expect(task("[x] one\n  two ✅").text).toBe("one two");
});

test("reads a check and its result", () => {
  const {
    checks: [check],
  } = parsePlan("### Phase 1: A\n- **Check:** `npm test` (passed 2027-01-03T01:02:03.004Z, 7 files)\n")
    .phases[0];
  expect(check).toEqual({
    command: "npm test",
    result: { passed: true, at: "2027-01-03T01:02:03.004Z", files: 7 },
  });
});

test("reads decisions and errors from lists and tables, without placeholders", () => {
  const plan = parsePlan(
    "# T\n## Decisions\n- Use a queue\n## Errors Encountered\n| Error | Attempt | Fix |\n|-|-|-|\n| | 1 | |\n| ENOENT | 2 | mkdir |\n\n- None yet\n",
  );
  expect(plan).toMatchObject({
    decisions: [{ id: "D1", text: "Use a queue" }],
    errors: [{ id: "E1", text: "ENOENT — mkdir" }],
  });
});

test("a status may lead a phase's title, or stand alone under its heading", () => {
  expect(statuses("## Steps\n1. Complete: A\n2. In progress - B\n3. `pending` C\n")).toEqual([
    "complete",
    "in_progress",
    "pending",
  ]);
  expect(statuses("## Phase 1: A\n**✅ Done**\n## Phase 2: B\nComplete the docs.\n")).toEqual([
    "complete",
    "pending",
  ]);
});

test("sections with checkboxes are phases whatever their subject, but criteria are not", () => {
  const text = "# T\n## Setup\n- [x] a\n## Error handling\n- [ ] b\n## Success criteria\n- [ ] c\n";
  expect(titles(text)).toEqual(["Setup", "Error handling"]);
});

test.each([
  ["indentation", Array.from({ length: 200 }, (_, depth) => `${"  ".repeat(depth)}- [ ] a`).join("\n")],
  ["bullets", `${"- ".repeat(200)}a`],
])("deep nesting by %s does not hide the phases after it", (_, deep) => {
  expect(titles(`## Phase 1: A\n${deep}\n## Phase 2: B\n`)).toEqual(["A", "B"]);
});
