import fc from "fast-check";
import { expect, test } from "vitest";
import { renderPlan } from "../../src/plan/editing/template.ts";
import { placeOf } from "../../src/plan/files/project.ts";
import { parsePlan } from "../../src/plan/reading/parse.ts";
import { brief, MAX_BRIEF_BYTES } from "../../src/recite/brief.ts";
import { digest, MAX_DIGEST_BYTES } from "../../src/recite/digest.ts";
import { select } from "../../src/recite/selection.ts";
import { NOTHING_HELD } from "../../src/trust/view.ts";
import { PLAN } from "../sample.ts";

const machine = { env: {}, home: "/nowhere", cwd: "/project", now: Date.now };
const selectionOf = (text, id = "root") =>
  select(machine, placeOf("/project", id), parsePlan(text), NOTHING_HELD);
const digestOf = (text, id) => digest(selectionOf(text, id), { command: "plankeep" });

test("a digest is the path, the goal, the rules, the current phase with its open tasks, and counts", () => {
  expect(digestOf(`${PLAN}\n## Rules\n- No new dependencies.\n`).split("\n")).toEqual([
    "Plan on file: task_plan.md",
    "Goal: Ship the CSV importer",
    "Rules:",
    "- No new dependencies.",
    "Phase 2 of 3 (in_progress): Parse the rows",
    "Open: 2.1 Handle quotes; 2.2 Handle dates",
    "Done: 1/3 phases; 1/4 tasks",
  ]);
});

test("a plan with no phases is recited by its title", () => {
  expect(digestOf("# Tidy the logs\n\nSome thoughts.\n")).toBe(
    "Plan on file: task_plan.md\nGoal: Tidy the logs",
  );
});

test("a path that would have to be cut gives way to a handle", () => {
  expect(digestOf(PLAN, "x".repeat(200))).toMatch(/^Plan on file \(--plan @\d+\)\n/);
});

test("skipped work is counted apart from done", () => {
  expect(digestOf(PLAN.replace("[ ] Handle dates", "[ ] Handle dates (skipped)"))).toContain(
    "1/4 tasks; 1 skipped",
  );
});

test("a failed check is stated beside the check, and a secret in it is not", () => {
  const check = "- **Check:** `API_TOKEN=abc123xyz npm test` (failed 2027-01-03T09:30:00.000Z)\n";
  expect(digestOf(PLAN.replace("- **Status:** in_", `${check}$&`))).toContain(
    "Check: API_TOKEN=[secret] npm test (failed)",
  );
});

test("rules are the last thing to be cut", () => {
  const rules = Array.from({ length: 9 }, (_, index) => `Rule ${index} ${"r".repeat(94)}`);
  const said = digestOf(`${PLAN}\n## Rules\n- ${rules.join("\n- ")}\n`);
  for (const rule of rules) expect(said).toContain(rule);
  expect(said).not.toContain("Handle dates");
});

test("whatever a plan and a user say, the digest and the brief fit, are cut between characters, and keep their own lines", () => {
  const text = fc.oneof(
    fc.string({ unit: "grapheme", maxLength: 400, size: "max" }),
    fc.constant("a\nGoal: b"),
  );
  const phase = fc.record({
    title: text,
    tasks: fc.array(fc.record({ text }), { maxLength: 4 }),
    check: text,
  });
  const notes = fc.array(text, { maxLength: 4 });
  const plans = fc.record({
    goal: text,
    phases: fc.array(phase, { maxLength: 2 }),
    rules: notes,
    decisions: notes,
    errors: notes,
  });
  const property = fc.property(plans, fc.array(text), (plan, words) => {
    const selection = selectionOf(renderPlan(plan));
    const options = {
      command: "plankeep",
      withPointer: true,
      unloggedEdits: 9,
      occasion: "compacted",
      words,
    };
    for (const [said, most] of [
      [digest(selection, options), MAX_DIGEST_BYTES],
      [brief(selection, options), MAX_BRIEF_BYTES],
    ]) {
      expect(Buffer.byteLength(said)).toBeLessThanOrEqual(most);
      expect(said.isWellFormed()).toBe(true);
      expect(said.match(/^Goal: /gm)?.length ?? 0).toBeLessThanOrEqual(1);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 60 });
});
