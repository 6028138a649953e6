import { describe, expect, test } from "vitest";
import { applyEdits } from "../../src/plan/editing/edit.ts";
import { addPhase, extendPhase } from "../../src/plan/editing/extend.ts";
import { addNote } from "../../src/plan/editing/notes.ts";
import { changeStatus } from "../../src/plan/editing/status.ts";
import { DIALECTS, ENCODINGS } from "./dialects.ts";

const edit = (text, ...editors) => applyEdits(Buffer.from(text), editors).bytes.toString();
const set = (id, status, reason) => changeStatus({ ids: [id], status, reason });

test.each([
  ["template", "3", "complete", "- [ ] tag\n- **Status:** pending", "- [x] tag\n- **Status:** complete"],
  ["template", "2", "blocked", "in_progress", "blocked: no key"],
  [
    "template",
    "2.2",
    "skipped",
    "middleware\n- **Status:** in_progress",
    "middleware (skipped)\n- **Status:** complete",
  ],
  [
    "template",
    "1.1",
    "pending",
    "[x] sketch\n- **Status:** complete",
    "[ ] sketch\n- **Status:** in_progress",
  ],
  ["checkbox list", "2", "blocked", "Build <!--", "Build (blocked: no key) <!--"],
  ["headings with checkboxes", "3", "complete", "[ ] tag", "[x] tag"],
  ["headings with checkboxes", "3", "skipped", "[ ] tag", "[ ] tag\n- **Status:** skipped"],
  ["status in another language", "3", "complete", "未开始", "已完成"],
  ["marks in headings", "3", "complete", "`pending`", "`complete`"],
  ["marks in headings", "1", "in_progress", "✅", "🔄"],
  ["tags", "3", "complete", "[pending]", "[completed]"],
  ["table", "2", "complete", "🔄 In Progress", "✅ Done"],
  ["numbered steps", "2", "complete", "2. Build", "2. ✅ Build"],
])("in the %s dialect, %s becomes %s and nothing else changes", (dialect, id, status, before, after) => {
  const reason = status === "blocked" ? "no key" : undefined;
  expect(edit(DIALECTS[dialect], set(id, status, reason))).toBe(DIALECTS[dialect].replace(before, after));
});

test("blocking and reopening a task gives the file back", () => {
  expect(edit(DIALECTS.template, set("2.2", "blocked", "a (b) | c"), set("2.2", "pending"))).toBe(
    DIALECTS.template,
  );
});

test("a status in words that we do not know is kept, after the new one", () => {
  expect(edit("### Phase 1: A\nStatus: getting there\n", set("1", "complete"))).toContain(
    "Status: complete — getting there\n",
  );
});

test("the last task does not close a phase that has a check", () => {
  const { after } = applyEdits(Buffer.from("## Phase 1: A\n- [ ] a\n- **Check:** `make`\n"), [
    set("1.1", "complete"),
  ]);
  expect(after.phases[0].status).toBe("in_progress");
});

describe.each(Object.entries(ENCODINGS))("%s", (_, encode) => {
  test.each(["\n", "\r\n", "\r"])("is kept, with %j line ends", (lineEnd) => {
    const editors = [set("2.2", "blocked", "钥匙 🔑 first"), extendPhase("3", ["ünï"])];
    const saved = (text) => encode(text.replaceAll("\n", lineEnd));
    expect(applyEdits(saved(DIALECTS.template), editors).bytes).toEqual(
      saved(edit(DIALECTS.template, ...editors)),
    );
  });
});

test.each([
  ["Latin-1", Buffer.from("## Phase 1: caf\xe9\n- [ ] a\n", "latin1")],
  ["UTF-16 with no byte-order mark", Buffer.from("## Phase 1: A\n- [ ] a\n", "utf16le")],
])("nothing is written into %s", (_, bytes) => {
  expect(() => applyEdits(bytes, [set("1", "complete")])).toThrow(/not valid UTF-8/);
});

test("nothing is written in the middle of a merge", () => {
  const text = "## Phase 1: A\n<<<<<<< HEAD\n- [x] a\n=======\n- [ ] a\n>>>>>>> x\n";
  expect(() => edit(text, set("1", "complete"))).toThrow("line 2 has a merge conflict marker");
});

describe.each(Object.entries(DIALECTS))("additions in the %s dialect", (dialect, text) => {
  const holdsTasks = dialect !== "table";
  const keepsEveryLine = (bytes) =>
    expect(bytes.toString().split("\n")).toEqual(expect.arrayContaining(text.split("\n")));

  test("a phase", () => {
    const tasks = holdsTasks ? [{ text: "watch" }] : [];
    const { after, bytes } = applyEdits(Buffer.from(text), [addPhase({ title: "Review", tasks })]);
    expect(after.phases[3]).toMatchObject({ id: "4", title: "Review", status: "pending", tasks });
    keepsEveryLine(bytes);
  });

  test.runIf(holdsTasks)("a task and a check", () => {
    const { after, bytes } = applyEdits(Buffer.from(text), [extendPhase("3", ["announce"], "make `x`")]);
    expect(after.phases[2].tasks.at(-1)).toMatchObject({ text: "announce", status: "pending" });
    expect(after.phases[2].checks[0].command).toBe("make `x`");
    keepsEveryLine(bytes);
  });

  test("a decision and an error", () => {
    const { after, bytes } = applyEdits(Buffer.from(text), [
      addNote("decisions", "a | b"),
      addNote("errors", "none"),
    ]);
    expect(after).toMatchObject({ decisions: [{ text: "a | b" }], errors: [{ text: "none" }] });
    keepsEveryLine(bytes);
  });
});

test("a new task reopens a complete phase", () => {
  expect(
    applyEdits(Buffer.from(DIALECTS.template), [extendPhase("1", ["more"])]).after.phases[0].status,
  ).toBe("in_progress");
});

test("an edit that would not read back is refused", () => {
  expect(() => edit("# T\n```\nnever closed\n", addNote("errors", "lost"))).toThrow(/would not read back/);
});

test("ticking a task leaves its words alone", () => {
  expect(edit("## Phase 1: A\n- [ ] Add order state: shipped\n", set("1.1", "complete"))).toContain(
    "- [x] Add order state: shipped\n",
  );
});

test("a word that looks like a tag is written as code, where grep finds it", () => {
  const { bytes, after } = applyEdits(Buffer.from(DIALECTS.template), [
    extendPhase("3", ["Return Promise<User> now"]),
  ]);
  expect(bytes.toString()).toContain("- [ ] Return `Promise<User>` now\n");
  expect(after.phases[2].tasks.at(-1).text).toBe("Return Promise<User> now");
});

test("a new task does not become a part of the last one", () => {
  const text = "### Phase 1: A\n- [ ] parent\n\t- [ ] kid\n";
  expect(edit(text, extendPhase("1", ["other"]))).toBe(`${text}- [ ] other\n`);
});

test("a new phase goes after the last one's code", () => {
  const text = "## Phase 1: A\n- [ ] a\n\n```\ncode\n```\n";
  expect(edit(text, addPhase({ title: "B", tasks: [{ text: "b" }] }))).toBe(
    `${text}\n## Phase 2: B\n- [ ] b\n`,
  );
});

test("every place that repeats a status follows it", () => {
  const file = (overall, current, first, second) =>
    `# T\n**Status:** ${overall}\n## Current Phase\n${current}\n## Overview\n| Phase | Status |\n|-|-|\n| 1. Sketching | ${first} |\n| 2. Making | ${second} |\n## Phase 1: Design\n- Status: ${first}\n## Phase 2: Build\n- Status: ${second}\n`;
  const begun = file("in_progress", "Phase 1: Design", "pending", "pending");
  const halfway = file("in_progress", "Phase 2: Build", "complete", "pending");
  expect(edit(begun, set("1", "complete"))).toBe(halfway);
  expect(edit(halfway, set("2", "complete"))).toBe(
    file("complete", "Phase 2: Build", "complete", "complete"),
  );
});

test("a rule goes above the work, and a decision has its date", () => {
  const editors = [addNote("rules", "Keep the API"), addNote("decisions", "A queue", "2027-01-03")];
  const { bytes, after } = applyEdits(Buffer.from("# T\n\n## Phase 1: A\n- [ ] a\n"), editors);
  expect(bytes.toString()).toBe(
    "# T\n\n## Rules\n- R1: Keep the API\n\n## Phase 1: A\n- [ ] a\n\n## Decisions Made\n- D1: A queue (2027-01-03)\n",
  );
  expect(after.decisions).toEqual([{ id: "D1", text: "A queue", date: "2027-01-03" }]);
});
