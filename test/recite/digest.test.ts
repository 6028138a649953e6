import fc from "fast-check";
import { expect, test } from "vitest";
import { placeOf } from "../../src/plan/files/project.ts";
import { parsePlan } from "../../src/plan/reading/parse.ts";
import { digest, MAX_DIGEST_BYTES } from "../../src/recite/digest.ts";
import { PLAN } from "../sample.ts";

const OPEN = { sealed: false, held: [], holds: () => false };
const ROOT = placeOf("/project", "root");

test("a digest is the path, the goal, the current phase with its open tasks, and counts", () => {
  expect(digest(ROOT, parsePlan(PLAN), OPEN).split("\n")).toEqual([
    "Plan on file: task_plan.md",
    "Goal: Ship the CSV importer",
    "Phase 2 of 3 (in_progress): Parse the rows",
    "Open: 2.1 Handle quotes; 2.2 Handle dates",
    "Done: 1/3 phases; 1/4 tasks",
  ]);
});

test("a plan with no phases is recited by its title", () => {
  expect(digest(ROOT, parsePlan("# Tidy the logs\n\nSome thoughts.\n"), OPEN)).toBe(
    "Plan on file: task_plan.md\nGoal: Tidy the logs",
  );
});

test("a name that a shell would mangle is offered as a handle", () => {
  expect(digest(placeOf("/project", "a $(b)"), parsePlan(PLAN), OPEN)).toMatch(
    /^Plan on file: .* \(--plan @\d+\)\n/,
  );
});

test("whatever a plan says, its digest fits, is cut between characters, and keeps its own lines", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary", maxLength: 400, size: "max" }),
    fc.constant("a\nGoal: b"),
  );
  const item = {
    status: fc.constantFrom("pending", "in_progress", "blocked", "complete"),
    reason: fc.option(text, { nil: undefined }),
  };
  const task = fc.record({ ...item, id: fc.constant("1.1"), text });
  const phase = fc.record({
    ...item,
    id: fc.constant("1"),
    title: text,
    tasks: fc.array(task),
    check: fc.record({ command: text }),
  });
  const property = fc.property(
    fc.record({ goal: text, phases: fc.array(phase, { maxLength: 3 }) }),
    (plan) => {
      const said = digest(placeOf("/project", "x".repeat(200)), plan, OPEN, {
        command: "plankeep",
        unloggedEdits: 9,
      });
      expect(Buffer.byteLength(said)).toBeLessThanOrEqual(MAX_DIGEST_BYTES);
      expect(said.isWellFormed()).toBe(true);
      expect(said.match(/^Goal: /gm)?.length ?? 0).toBeLessThanOrEqual(1);
      expect(said).toMatch(/findings\.$/);
    },
  );
  fc.assert(property, { seed: 7, numRuns: 200 });
});
