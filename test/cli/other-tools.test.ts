import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { placeOfFile } from "../../src/plan/files/project.ts";
import { project } from "./project.ts";

const SPEC = "specs/001-export/tasks.md";
const TASKS =
  "# Tasks: Export\n\n## Phase 1: Setup\n\n- [x] T001 Folder\n- [ ] T002 [P] Writer\n- [ ] T003 Button\n";
const PLANS = {
  ".agent/plans/001-undo.md": [
    "execplan",
    "# Undo\n## Purpose / Big Picture\nTake edits back.\n## Progress\n- [ ] Store\n",
  ],
  ".cursor/plans/csv_1a2b.plan.md": [
    "cursor",
    "---\nname: CSV\ntodos:\n  - id: rows\n    content: Write rows\n    status: pending\n---\n",
  ],
  ".kiro/specs/picker/tasks.md": [
    "kiro",
    "# Implementation Plan: Picker\n## Tasks\n- [ ] 1. Picker\n  - [ ] 1.1 Dates\n",
  ],
  "docs/superpowers/plans/2027-01-01-web.md": [
    "superpowers",
    "# Web\n**Goal:** A console\n### Task 1: Route\n- [ ] **Step 1: Test**\n",
  ],
  "openspec/changes/add-widget/tasks.md": ["openspec", "## 1. Build\n- [ ] 1.1 Widget\n"],
  "packages/web/specs/002-login/tasks.md": ["spec-kit", TASKS],
  [SPEC]: ["spec-kit", TASKS],
};
const FILES = {
  ...Object.fromEntries(Object.entries(PLANS).map(([path, [, text]]) => [path, text])),
  "docs/superpowers/plans/2027-01-01-web-design.md": TASKS,
  "openspec/changes/archive/old/tasks.md": "## 1. Build\n- [x] 1.1 Old\n",
  "node_modules/tool/specs/001-x/tasks.md": TASKS,
  "docs/progress.md": "- [ ] not ours\n",
};

test("list finds each tool's plans, and no command takes one unasked", () => {
  const { json, ok, refused, root } = project(FILES);
  const listed = json(["list"]).map(({ id, format }) => [id, format]);
  expect(listed).toEqual(Object.entries(PLANS).map(([path, [format]]) => [path, format]));
  expect(json(["list", "--all"]).filter(({ archived }) => archived)).toHaveLength(1);
  expect(refused(["done", "1"])).toContain("plankeep use");
  expect(ok(["recite"])).toBe("");
  for (const [path, format] of listed)
    expect(placeOfFile(join(root, path))).toMatchObject({ root, id: path, format });
  expect(placeOfFile(join(root, "docs/progress.md"))).toBeUndefined();
});

test("a plan is used where it lies, and our notes on it go under .planning", () => {
  const { ok, json, read, root } = project(FILES);
  ok(["use", "001-export"], { cwd: join(root, "specs") });
  for (const kind of ["rule", "decision", "error", "finding"]) ok(["note", kind, `A ${kind} on quoting`]);
  expect(json(["done", "T002"]).summary).toBe('Completed T002 "Writer".');
  ok(["edit", "R1", "Always quote"]);
  expect(read(SPEC)).toBe(TASKS.replace("[ ] T002", "[x] T002"));
  expect(read(".planning/linked/specs/001-export/tasks/notes.md")).toContain("Always quote");
  expect(ok(["recite"])).toMatch(/Always quote[\s\S]*T003 Button/);
  expect(json(["resume"])).toMatchObject({
    decisions: ["A decision on quoting"],
    findings: [{ text: "A finding on quoting" }],
  });
  ok(["undo"]);
  ok(["undo"]);
  expect(read(SPEC)).toBe(TASKS);
  expect(json().rules).toMatchObject([{ id: "R1", text: "A rule on quoting" }]);

  renameSync(join(root, "specs"), join(root, "old-specs"));
  expect(json(["search", "decision", "quoting"]).matches).toMatchObject([{ plan: SPEC, kind: "decision" }]);
});

test("any Markdown file in the project can be a plan, and none outside it", () => {
  const { ok, json, refused, root, base } = project({ "TODO.md": "# Chores\n- [ ] Sweep\n- [ ] Mop\n" });
  expect(placeOfFile(join(root, "TODO.md"))).toBeUndefined();
  ok(["done", "sweep", "--plan", "TODO.md"]);
  expect(json(["list"])).toMatchObject([{ id: "./TODO.md", closed: 1, active: false }]);
  expect(placeOfFile(join(root, "TODO.md"))?.id).toBe("./TODO.md");
  expect(refused(["archive", "TODO.md"])).toContain("stays where it is");
  writeFileSync(join(base, "outside.md"), TASKS);
  expect(refused(["use", "../outside.md"])).toContain("There is no plan");
});

test("200 finished specs are one line of the list", () => {
  const old = Array.from({ length: 200 }, (_, n) => [
    `specs/${n}-old/tasks.md`,
    TASKS.replaceAll("[ ]", "[x]"),
  ]);
  const { ok } = project({ ...Object.fromEntries(old), [SPEC]: TASKS });
  expect(ok(["list"])).toMatch(
    /^ {2}specs\/001-export\/tasks.md.*Export\n200 finished in other tools' folders; --all shows them.\n$/,
  );
});
