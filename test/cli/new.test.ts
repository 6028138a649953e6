import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, TWO_PHASES } from "./project.ts";

const FREE_FORM = `# Plan: Cache the index

## Context
Builds are slow.

## Changes

### 1. Add a cache module
- Hash the inputs
- Store the result

\`\`\`sh
## Phase 9: not a phase
\`\`\`

### 2. Use it in the builder
- Look up before building

## Verification
Run the tests.
`;

test("makes the three files in the usual template", () => {
  const { ok, read } = project();
  expect(ok([...TWO_PHASES, "--check", "npm test", "--gate"])).toContain("Open: 1.1 sketch; 1.2 review");
  expect(read("task_plan.md")).toBe(`# Task Plan

## Goal
Add limits

## Rules

## Phases

### Phase 1: Design
- [ ] 1.1 sketch
- [ ] 1.2 review
- **Status:** in_progress

### Phase 2: Build
- [ ] 2.1 store
- **Check:** \`npm test\`
- **Status:** pending

## Decisions Made

## Errors Encountered
`);
  expect(read("findings.md")).toMatch(/^# Findings/);
  expect(read("progress.md")).toMatch(/Z Made the plan, up to 1\.2, 2\.1\.\n$/);
  expect(read(".mode")).toBe("gate\n");
});

test.each([
  "task_plan.md",
  "findings.md",
  "progress.md",
  ".plan-sealed",
  ".planning/old/task_plan.md",
  ".planning/archive/old/task_plan.md",
])("with %s there, the plan goes in a folder and becomes the active one", (name) => {
  const { json, read } = project({ [name]: "kept" });
  const { id, path } = json(["new", "Ünïcode / 目标: ../up"]);
  expect(id).toMatch(/^\d{4}-\d\d-\d\d-ünïcode-目标-up$/);
  expect(path).toBe(`.planning/${id}/task_plan.md`);
  expect(read(".planning/.active_plan")).toBe(`${id}\n`);
  expect(read(name)).toBe("kept");
});

test("simultaneous calls with one goal each get a plan", async () => {
  const { start, json } = project();
  expect(await Promise.all([1, 2, 3, 4].map(() => start(TWO_PHASES).exit))).toEqual([0, 0, 0, 0]);
  expect(json(["list"]).map(({ phases }) => phases)).toEqual([2, 2, 2, 2]);
});

test("a draft stays one, and no work is booked on it, until a bare start", () => {
  const { ok, json, refused } = project();
  ok([...TWO_PHASES, "--draft"]);
  for (const command of ["status", "resume", "recite", "statusline"]) expect(ok([command])).toMatch(/draft/i);
  expect(refused(["done", "1"])).toContain("is a draft");
  expect(refused(["start", "1"])).toContain("is a draft");
  ok(["add", "1", "measure"]);
  expect(json().draft).toBe(true);
  expect(json(["start"])).toMatchObject({
    draft: false,
    phases: [{ status: "in_progress" }, { status: "pending" }],
  });
});

test.each([
  ["a file", ["--from", "idea.md"], undefined],
  ["standard input", ["--from", "-"], Buffer.from(`\ufeff${FREE_FORM.replaceAll("\n", "\r\n")}`, "utf16le")],
])("takes a free-form plan from %s in one step, and keeps all of its text", (_, args, input) => {
  const { json, read } = project({ "idea.md": FREE_FORM });
  expect(json(["new", ...args], { input })).toMatchObject({
    goal: "Cache the index",
    phases: [
      { title: "Add a cache module", tasks: [{ text: "Hash the inputs" }, { text: "Store the result" }] },
      { title: "Use it in the builder", tasks: [{ text: "Look up before building" }] },
      { title: "Verification" },
    ],
  });
  expect(read("task_plan.md")).toContain(FREE_FORM);
});

test("a free-form plan with no numbers has its sections as phases", () => {
  const input =
    "# Tidy up\n## Summary\nWhy.\n## Backend\n- drop the flag\n## Frontend\n- drop the toggle\n## Risks\n- none\n";
  const { phases } = project().json(["new", "--from", "-"], { input });
  expect(phases.map(({ title }) => title)).toEqual(["Backend", "Frontend"]);
});

test.each([
  [["new"], 2, "needs a goal"],
  [["new", "g", "--check", "make"], 2, "needs a phase"],
  [["new", "--from", "absent.md"], 1, "no file"],
  [["new", "--from", "-"], 1, "no plan in standard input"],
])("%j is refused and makes nothing", (args, exitCode, cause) => {
  const { refused, root } = project();
  expect(refused(args, {}, exitCode)).toContain(cause);
  expect(existsSync(join(root, "task_plan.md"))).toBe(false);
});

test("every command has help with an example, and help changes nothing", () => {
  const { ok, root } = project();
  const commands =
    "new add done start block skip reopen note verify status resume search statusline list use archive gate";
  for (const command of commands.split(" "))
    expect(ok([command, "--help"])).toContain(`Examples:\n  plankeep ${command}`);
  expect(readdirSync(root, { recursive: true })).toEqual([".planning"]);
});
