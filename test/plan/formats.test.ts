import { describe, expect, test } from "vitest";
import { applyEdits } from "../../src/plan/editing/edit.ts";
import { extendPhase } from "../../src/plan/editing/extend.ts";
import { move, remove } from "../../src/plan/editing/rearrange.ts";
import { reword } from "../../src/plan/editing/reword.ts";
import { changeStatus } from "../../src/plan/editing/status.ts";
import { currentPhase, isOpen } from "../../src/plan/model.ts";
import { readPlan } from "../../src/plan/reading/entries.ts";
import { parsePlan } from "../../src/plan/reading/parse.ts";
import { TOOLS } from "./tools.ts";

const edit = (text, editor) => applyEdits(Buffer.from(text), [editor]).bytes.toString();
const tasks = (text) => parsePlan(text).phases.flatMap((phase) => phase.tasks.map((task) => task.text));

describe.each(Object.entries(TOOLS))("%s", (tool, { id, text }) => {
  test("gives the goal, and the next task under its own id", () => {
    const plan = parsePlan(text);
    expect(plan).toMatchObject({ goal: "Export", doubts: [] });
    expect(tasks(text)).toEqual(["Writer", "Button", "Readme"]);
    expect(currentPhase(plan).tasks.find(isOpen)).toMatchObject({ id, text: "Button" });
    expect(parsePlan(text.replaceAll("\n", "\r\n"))).toEqual(plan);
  });

  test("ticks in its own way", () => {
    const expected = text.replace(/\[ \](?=.*Button)/, "[x]").replace("status: pending", "status: completed");
    expect(edit(text, changeStatus({ ids: [id], status: "complete" }))).toBe(
      tool === "Kiro" ? expected.replace("[ ] 1. ", "[x] 1. ") : expected,
    );
  });

  test("rewords nothing but the words", () => {
    expect(edit(text, reword(id, "Menu"))).toBe(text.replace(/(?:>-\s+)?Button/, "Menu"));
  });

  test("adds, moves and removes", () => {
    expect(tasks(edit(text, extendPhase("1", ["Menu: top"])))).toContain("Menu: top");
    expect(tasks(edit(text, move("Button", "before", "Writer")))).toEqual(["Button", "Writer", "Readme"]);
    expect(tasks(edit(text, remove([id])))).toEqual(["Writer", "Readme"]);
  });
});

test.each([
  ["spec-kit", "- [ ] T004 Menu\n"],
  ["OpenSpec", "- [ ] **1.3** Menu\n"],
  ["superpowers", "Run it.\n- [ ] Step 3: Menu\n"],
  ["Cursor", "  - id: menu\n    content: Menu\n    status: pending\nisProject"],
])("a new task in %s takes the next id", (tool, expected) => {
  expect(edit(TOOLS[tool].text, extendPhase("1", ["Menu"]))).toContain(expected);
});

test("Kiro's optional tasks come after all required work", () => {
  const plan = parsePlan("## Tasks\n- [x] 1. Picker\n- [ ]* 1.1 Property test\n- [ ] 2. Endpoint\n");
  expect(plan.phases[0].tasks).toEqual([
    { id: "1.1", text: "Property test", status: "pending", optional: true },
  ]);
  expect(currentPhase(plan).title).toBe("Endpoint");
});

test("an OpenSpec file with no title takes its goal from its folder", () => {
  const plan = parsePlan("## 1. Build\n- [ ] 1.1 Writer\n", { format: "openspec", name: "add-export" });
  expect(plan).toMatchObject({ goal: "add-export", phases: [{ id: "1", tasks: [{ id: "1.1" }] }] });
});

test("a Cursor slug is an entry, has a position, and takes no mark", () => {
  const { plan, entries } = readPlan(TOOLS.Cursor.text);
  expect(plan.phases[0].tasks[1].position).toBe("1.2");
  expect(entries).toContainEqual({
    role: "id",
    id: "button",
    text: "button",
    marked: false,
    markable: false,
  });
});

test("an ExecPlan's decision has its date", () => {
  expect(parsePlan(TOOLS.ExecPlan.text).decisions).toEqual([
    { id: "D1", text: "Decision: Stream it.", date: "2027-01-02" },
  ]);
});
