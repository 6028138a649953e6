import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { isRunning } from "../../src/eval/process.ts";
import { exists, lab, passRates, SKILL } from "./lab.ts";

describe("a suite with a known answer", () => {
  const tasks = [
    { name: "helps", prompt: "with_skill write a\nall write b", checks: [exists("a"), exists("b")] },
    { name: "flaky", prompt: "with_skill@1 write a", checks: [exists("a"), exists("never")] },
    { name: "hurts", prompt: "without_skill write a", checks: [exists("a")] },
  ];

  test("gives that answer", () => {
    const { evaluate, report } = lab(tasks);
    const { status, stdout, stderr } = evaluate("--runs", "2");
    expect(status).toBe(0);
    expect(stderr).toContain("[12/12]");
    expect(stdout).toMatch(/overall +with_skill +42% +5\/10/);

    const { differences, tasks: summaries } = report();
    expect(passRates(report())).toEqual({ with_skill: expect.closeTo(1.25 / 3), without_skill: 0.5 });
    expect(differences[0].scores[0].difference).toMatchObject({
      mean: expect.closeTo(-0.25 / 3),
      higher: 2,
      lower: 1,
    });
    expect(summaries.map(({ arms }) => arms[0].flaky)).toEqual([false, true, false]);
    const assertions = summaries.flatMap((task) => task.assertions);
    expect(assertions.filter(({ alwaysPasses }) => alwaysPasses).map(({ text }) => text)).toEqual([
      "b exists",
    ]);
    expect(assertions.filter(({ neverPasses }) => neverPasses).map(({ text }) => text)).toEqual([
      "never exists",
    ]);
  });

  test("gates CI", () => {
    const { evaluate, run } = lab(tasks.slice(0, 2));
    expect(evaluate("--threshold", "0.75", "--min-gain", "0.5").status).toBe(0);
    const { status, stderr } = run(["eval", "report", "out", "--threshold", "0.8", "--min-gain", "0.6"]);
    expect(status).toBe(1);
    expect(stderr).toMatch(/is 0.75, and must be at least 0.8.*is 0.5, and must be at least 0.6/);
  });
});

test("each run has its own folder and home, its arm's skill, and no stray variable", () => {
  const suite = { arms: { lean: { omit_sections: ["Extra"] } } };
  const { args, run, calls, env, home } = lab([{ prompt: "all say hi" }], {
    suite,
    files: { "old/SKILL.md": "Old." },
  });
  run(args("--arm", "old_skill=old", "--env", "WANTED_*"), {
    env: { WANTED_ONE: "1", OTHER_API_KEY: "2" },
  });

  expect(Object.fromEntries(calls().map(({ arm, skill }) => [arm, skill]))).toEqual({
    with_skill: SKILL,
    without_skill: undefined,
    lean: SKILL.replace("## Extra\nMore.\n", ""),
    old_skill: "Old.",
  });
  expect(new Set([home, ...calls().flatMap((call) => [call.cwd, call.env.HOME])]).size).toBe(9);
  for (const call of calls()) {
    expect(call).toMatchObject({ prompt: "all say hi", env: { WANTED_ONE: "1" } });
    expect(call.env.OTHER_API_KEY).toBeUndefined();
  }
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

test("a suite in skill-creator's place finds its files, and is not installed with the skill", () => {
  const installed =
    "fs.readdirSync(os.homedir() + '/.agents/skills/be-thorough').join() === 'SKILL.md' || process.exit(1)";
  const task = {
    id: 0,
    prompt: "all say hi",
    files: ["evals/files/in.txt"],
    checks: [exists("evals/files/in.txt"), { type: "command", run: ["node", "-e", installed] }],
  };
  const files = {
    "skill/evals/evals.json": JSON.stringify({ evals: [task] }),
    "skill/evals/files/in.txt": "x",
  };
  const { args, run, report } = lab([], { files });
  run(args("--out", "skill/results").with(2, "skill/evals/evals.json"));
  expect(passRates(report("skill/results"))).toEqual({ with_skill: 1, without_skill: 0.5 });
});

test("a run that crashes or times out passes nothing, and leaves no process behind", async () => {
  const { evaluate, json, read } = lab([
    { name: "crash", prompt: "all write a\nwith_skill crash", checks: [exists("a")] },
    { name: "hang", prompt: "all write a\nwith_skill daemon\nwith_skill await never", checks: [exists("a")] },
  ]);
  expect(evaluate("--timeout", "4").stdout).toContain("pass nothing: 2 in with_skill");
  const verdict = (task) => json(`out/${task}/with_skill/run-1/grading.json`).expectations[0];
  expect(verdict("eval-1-crash")).toMatchObject({
    passed: false,
    evidence: "The run failed. Exited with 3. It broke.",
  });
  expect(verdict("eval-2-hang")).toMatchObject({
    passed: false,
    evidence: "The run failed. Timed out after 4 s.",
  });
  const daemon = Number(read("../calls.pid"));
  await expect.poll(() => isRunning(daemon)).toBe(false);
});

test("a credential that an agent prints is not stored", () => {
  const { args, run, read } = lab([{ name: "t", prompt: "all leak MY_API_KEY" }]);
  run(args("--env", "MY_API_KEY"), { env: { MY_API_KEY: "dummy-value-123" } });
  for (const file of [
    "report.html",
    ...["run.json", "transcript.txt", "outputs/leak.txt"].map((name) => `eval-1-t/with_skill/run-1/${name}`),
  ]) {
    expect(read(`out/${file}`)).toContain("[MY_API_KEY]");
    expect(read(`out/${file}`)).not.toContain("dummy-value");
  }
});

describe("a cost cap", () => {
  test("stops new runs, counts what was spent before, and can be raised", () => {
    const { evaluate, calls, report } = lab([{ prompt: 'all use {"cost_usd": 1}' }]);
    const capped = (cap) => evaluate("--runs", "2", "--jobs", "1", "--max-cost", cap);
    expect(capped("2")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("--max-cost 2, with 2 spent"),
    });
    expect(capped("2").status).toBe(1);
    expect(calls()).toHaveLength(2);
    expect(capped("4").status).toBe(0);
    expect(report().spent.costUsd).toBe(4);
  });

  test("stops when the runner reports no cost", () => {
    const { evaluate, calls } = lab([{ prompt: "all say hi" }]);
    expect(evaluate("--jobs", "1", "--max-cost", "5").stderr).toContain("does not report");
    expect(calls()).toHaveLength(1);
  });
});

test.each([
  [{ "evals.json": '{\n"evals": [}' }, [], 1, "line 2, is not JSON"],
  [{ "evals.json": '{"evals": []}' }, [], 1, "at least one eval"],
  [{ "evals.json": '{"evals": [{"id": 1, "prompt": "a"}, {"id": 1, "prompt": "b"}]}' }, [], 1, "same id"],
  [
    { "evals.json": '{"evals": [{"id": 1, "prompt": "a", "checks": [{"type": "exists"}]}]}' },
    [],
    1,
    "evals.0.checks.0.type",
  ],
  [
    {
      "evals.json":
        '{"evals": [{"id": 1, "prompt": "a", "checks": [{"type": "reply_matches", "pattern": "("}]}]}',
    },
    [],
    1,
    "Not a regular",
  ],
  [{ "evals.json": '{"evals": [{"id": 1, "prompt": "a", "files": ["gone"]}]}' }, [], 1, "lists gone"],
  [
    { "evals.json": '{"evals": [{"id": 1, "prompt": "a"}], "arms": {"a": {"omit_sections": ["X"]}}}' },
    [],
    1,
    'no section "X"',
  ],
  [{ "out/report.md": "Mine." }, [], 1, "already holds report.md"],
  [{}, ["--skill", "."], 1, "holds no SKILL.md"],
  [{}, ["--runner", "handoff"], 2, "--command does not apply"],
  [{}, ["--compare", "other"], 2, 'no arm "other"'],
  [{}, ["--shard", "3/2"], 2, "must look like 1/4"],
  [{}, ["--threshold", "80"], 2, "from 0 to 1"],
])("bad input is refused before any run: %j %j", (files, flags, status, message) => {
  const { evaluate, calls } = lab([{ prompt: "all say hi" }], { files });
  expect(evaluate(...flags)).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(calls()).toEqual([]);
});

test("a host that is not installed is an error, not a failed run", () => {
  const { args, run, root } = lab([{ prompt: "hi" }]);
  const { status, stderr } = run([...args().slice(0, -4), "--runner", "codex"], { env: { PATH: root } });
  expect([status, stderr]).toEqual([1, expect.stringContaining("codex could not be started")]);
  expect(readdirSync(`${root}/out`)).toEqual(["experiment.json"]);
});
