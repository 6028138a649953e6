import { existsSync, renameSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { runAction } from "../../src/actions/run.ts";
import { project } from "./project.ts";

const NAMES = ["a", "b", "src/c"];
/** It fails while `a` is bad, and makes the edit that DURING asks for after it has looked. */
const SCRIPT = `grep -qs bad a; seen=$?; [ -z "$DURING" ] || printf %s "$DURING" > b; [ $seen != 0 ]`;

const name = fc.constantFrom(...NAMES);
const text = fc.constantFrom("one", "two", "bad");
const step = fc.oneof(
  fc.tuple(fc.constant("edit"), name, text),
  fc.tuple(fc.constant("move"), name, name),
  fc.tuple(fc.constantFrom("remove", "touch"), name),
  fc.tuple(fc.constantFrom("stage", "commit")),
  { weight: 2, arbitrary: fc.tuple(fc.constant("verify"), fc.constantFrom("", "", "", "one", "two")) },
);

test("a phase closes exactly when its check last passed on the present content", async () => {
  const seen = { closed: 0, refused: 0 };
  const story = async (hasGit, steps, clocks) => {
    const files = { a: "one", b: "one", "src/c": "two" };
    const made = project({
      ...files,
      "check.sh": SCRIPT,
      "task_plan.md": "## Phase 1: A\n- [ ] a\n- **Check:** `sh check.sh`\n",
    });
    const path = (file) => join(made.root, file);
    const content = () => JSON.stringify(NAMES.map((file) => existsSync(path(file)) && made.read(file)));
    const act = (action, input, env = {}) =>
      runAction(
        { ...made.machine, env: { ...made.env, ...env }, now: () => clocks.next().value },
        action,
        input,
      );
    let passedOn: string | undefined;
    const moves = {
      edit: (file, words) => made.write({ [file]: words }),
      move: (from, to) => existsSync(path(from)) && renameSync(path(from), path(to)),
      remove: (file) => rmSync(path(file), { force: true }),
      touch: (file) => existsSync(path(file)) && utimesSync(path(file), 0, clocks.next().value / 1000),
      stage: () => hasGit && made.git("add", "--all"),
      commit: () => hasGit && made.commit(),
      async verify(DURING) {
        const before = content();
        await act("verify", { command: ["sh", "check.sh"] }, { DURING });
        passedOn = content() === before && JSON.parse(before)[0] !== "bad" ? before : undefined;
      },
    };
    if (hasGit) made.git("init");
    for (const [move, ...args] of steps) {
      await moves[move](...args);
      const outcome = await act("done", { ids: ["1"] }).then(
        () => "closed",
        ({ code }) => code,
      );
      expect(outcome).toBe(passedOn === content() ? "closed" : "unverified");
      seen[outcome === "closed" ? "closed" : "refused"]++;
      if (outcome === "closed") await act("reopen", { ids: ["1.1"] });
    }
  };
  const clocks = fc.infiniteStream(fc.integer({ min: 1e12, max: 2e12 }));
  await fc.assert(
    fc.asyncProperty(fc.boolean(), fc.array(step, { minLength: 8, maxLength: 16 }), clocks, story),
    {
      seed: 20_270_104,
      numRuns: 12,
    },
  );
  expect(Math.min(seen.closed, seen.refused)).toBeGreaterThan(15);
});
