import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { isRunning } from "../../src/eval/process.ts";
import { BIN } from "../scratch.ts";
import { exists, lab, passRates } from "./lab.ts";

const TASKS = [
  {
    prompt: "with_skill write a\nwith_skill say excellent",
    checks: [exists("a")],
    expectations: ["It is good."],
  },
  { prompt: "all@2 write a", checks: [exists("a")] },
  { prompt: "without_skill@1 crash\nall write a", checks: [exists("a")] },
];

/** Starts an evaluation, and waits until its first round is finished and its second is stuck. */
async function stuck() {
  const bench = lab([{ prompt: "all@2 await go\nwith_skill write a", checks: [exists("a")] }]);
  const child = spawn(process.execPath, [BIN, ...bench.args("--runs", "2", "--jobs", "1")], {
    cwd: bench.root,
    env: bench.env,
  });
  onTestFinished(() => child.kill());
  await expect.poll(() => bench.calls().length, { timeout: 30_000 }).toBe(3);
  return { ...bench, child };
}

test.each(["SIGKILL", "SIGINT"])("after %s, resuming repeats no finished run", async (name) => {
  const { child, calls, signal, run, report } = await stuck();
  expect(run(["eval", "resume", "out"]).stderr).toContain(`Process ${child.pid} is at work`);
  child.kill(name);
  await once(child, "exit");
  if (name === "SIGINT") await expect.poll(() => isRunning(calls()[2].pid)).toBe(false);
  signal("go");

  expect(run(["eval", "resume", "out"]).status).toBe(0);
  expect(calls().map((call) => call.run)).toEqual(["1", "1", "2", "2", "2"]);
  expect(passRates(report())).toEqual({ with_skill: 1, without_skill: 0 });
});

test("more runs can be added, and failed ones retried, but a changed skill is refused", () => {
  const { evaluate, calls, write } = lab(TASKS.slice(2));
  evaluate();
  evaluate("--runs", "2");
  expect(calls()).toHaveLength(4);
  evaluate("--runs", "2", "--retry-failed");
  expect(calls().slice(4)).toMatchObject([{ arm: "without_skill", run: "1" }]);

  write({ "skill/SKILL.md": "Changed." });
  expect(evaluate("--runs", "3")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("another suite, skill"),
  });
  expect(calls()).toHaveLength(5);
});

test("two shards merge to the unsharded result", () => {
  const { evaluate, run, report, calls } = lab(TASKS);
  const options = ["--runs", "2", "--compare"];
  evaluate(...options);
  const unsharded = calls().length;
  for (const index of [1, 2])
    expect(evaluate(...options, "--shard", `${index}/2`, "--out", `s${index}`).status).toBe(0);
  expect(calls()).toHaveLength(2 * unsharded);

  const merge = (...args) => run(["eval", "merge", ...args]);
  expect(merge("s1", "--out", "merged")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("6 runs still to do"),
  });
  expect(merge("s1", "s1", "--out", "twice").stderr).toContain("both hold");
  expect(merge("s2", "s1", "--out", "merged").status).toBe(0);
  const timeless = (out) =>
    JSON.stringify(report(out), (_, value) => (value?.cost === "seconds" ? undefined : value), 1);
  expect(timeless("merged")).toEqual(timeless("out"));

  evaluate(...options, "--shard", "2/2", "--seed", "2", "--out", "other");
  expect(merge("s1", "other", "--out", "mixed").stderr).toContain("differ in suite, skill or options");
});

test("some tasks and arms can be done first, and the rest later", () => {
  const { evaluate, calls } = lab([
    { name: "one", prompt: "One." },
    { name: "two", prompt: "Two." },
  ]);
  expect(evaluate("--only", "three").stderr).toContain('no task or arm "three"');
  expect(evaluate("--only", "two,with_skill").stdout).toContain("only a part of the suite: two, with_skill.");
  expect(calls().map(({ arm, prompt }) => [arm, prompt])).toEqual([["with_skill", "Two."]]);
  expect(evaluate().status).toBe(0);
  expect(calls()).toHaveLength(4);
});
