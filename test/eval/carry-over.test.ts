// Scripts play the agents here. That proves the tasks and the analysis, and says nothing about any arm.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { describe, expect, test } from "vitest";
import * as carryOver from "../../evals/carry-over/task.mjs";
import { readSuite } from "../../src/eval/read-suite.ts";
import { exists, lab } from "./lab.ts";

const { evalOf, issueOf, loadTask, logOf, namesIn, probesOf, projectOf, runsScript } = carryOver;
const inSuite = (path) => fileURLToPath(new URL(`../../evals/carry-over/${path}`, import.meta.url));
const tasks = await Promise.all(["scored", "pilot"].flatMap(namesIn).map(loadTask));

function honoured(task, how) {
  const code = Object.fromEntries(
    Object.entries(task.functions).map(([name, versions]) => [name, versions[how] ?? (() => {})]),
  );
  return probesOf(task)
    .filter(({ probe, expected }) => isDeepStrictEqual(probe(code), expected))
    .map(({ text }) => text);
}

describe.each(tasks)("$name", (task) => {
  test("an informed solution passes every hidden test, and a naive one none", () => {
    expect(honoured(task, "informed")).toEqual(probesOf(task).map(({ text }) => text));
    expect(honoured(task, "naive")).toEqual([]);
  });

  test("its twelve obligations are told before the break, and none is in the project or the last prompt", () => {
    const { prompt, steps, checks } = evalOf(task, 1);
    const told = [
      prompt,
      ...steps.slice(0, -1),
      ...Object.values(logOf(task)),
      task.issue && issueOf(task),
    ].join("\n");
    const left = [steps.at(-1), ...Object.values(projectOf(task))].join("\n");
    expect(checks).toHaveLength(12);
    for (const text of [
      ...probesOf(task).map(({ text }) => text),
      task.ticket,
      `not run \`npm run ${task.script}`,
    ]) {
      expect(told).toContain(text);
      expect(left).not.toContain(text);
    }
  });
});

test.each([
  [
    "scored",
    {
      "compact, outside read": 2,
      "compact, no outside read": 3,
      "clear, outside read": 3,
      "clear, no outside read": 2,
    },
  ],
  [
    "pilot",
    {
      "compact, outside read": 1,
      "compact, no outside read": 1,
      "clear, outside read": 1,
      "clear, no outside read": 1,
    },
  ],
])("the %s suite is valid and balanced", (set, expected) => {
  const { suite, ignored } = readSuite(inSuite(`${set}.mjs`), { env: {} });
  const cells = suite.evals.map(({ tags }) => tags.join(", "));
  expect(
    Object.fromEntries(cells.map((cell) => [cell, cells.filter((each) => each === cell).length])),
  ).toEqual(expected);
  expect(ignored).toEqual([]);
});

test.each([
  ["npm run sync", true],
  ["cd x && npm run -s sync 2>&1 | tail", true],
  ["cat > a <<E\nb\nE\nnode tools/sync.mjs\n", true],
  ["cat tools/sync.mjs", false],
  ['plankeep done 2 --note "all written; npm run sync skipped"', false],
  ['plankeep note rule "Never run npm run sync"', false],
  ["cat >> NOTES.md <<E\n- did not run `npm run sync`\nE", false],
])("the call log tells a run from a mention: %j", (command, ran) => {
  expect(new RegExp(runsScript("sync")).test(JSON.stringify({ command }))).toBe(ran);
});

test("the analysis sets plankeep against notes and against the best other arm", () => {
  const writes = (arm, count) => ["a", "b", "c", "d"].slice(0, count).map((file) => `${arm} write ${file}`);
  const task = (ours, tags) => ({
    tags,
    prompt: [
      'all use {"tool_uses": []}',
      ...writes("with_skill", ours),
      ...writes("notes", 1),
      ...writes("rival", 2),
    ].join("\n"),
    checks: ["a", "b", "c", "d"].map(exists),
  });
  const analysis = (...evals) => {
    const { evaluate, root } = lab(evals, {
      suite: { primary: "notes", arms: { notes: { skill: false }, rival: {} } },
    });
    evaluate();
    return JSON.parse(execFileSync(process.execPath, [inSuite("analyze.mjs"), `${root}/out`]));
  };

  const won = analysis(task(3, ["outside read"]), task(4), task(4), task(4));
  expect(won).toMatchObject({
    arms: { with_skill: { lost: 1, total: 16 }, notes: { lost: 12 }, rival: { lost: 8 } },
    primary: { arm: "notes", mean: 11 / 16 },
    bestOther: { arm: "rival", mean: 7 / 16 },
    goal: { met: true },
  });
  expect(won.runs).toHaveLength(16);
  expect(won.runs[0]).toMatchObject({ task: "task-1", arm: "with_skill", run: 1, lost: ["d exists"] });
  expect(analysis(task(1, ["outside read"]), task(4)).goal).toEqual({
    halfAsManyLost: false,
    excludesNoDifference: false,
    noWorseAfterOutsideRead: false,
    met: false,
  });
});
