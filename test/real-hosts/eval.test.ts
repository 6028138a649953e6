// The model is scripted, so these tests prove the pipeline and say nothing about any skill.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { call, installed, world } from "../rig/index.mjs";
import { startModel } from "../rig/model.mjs";

const SKILL = "---\nname: tidy-marker\ndescription: Leaves things tidy.\n---\n\nAlways leave tidy.txt.\n";
const KEY = "dummy-key-for-the-rig";

const openCodeConfig = (url) =>
  JSON.stringify({
    enabled_providers: ["rig"],
    provider: {
      rig: {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${url}/v1`, apiKey: "dummy" },
        models: { scripted: { tool_call: true } },
      },
    },
  });

const openCodeLike = (prefix) => ({
  flags: [
    "--model",
    "rig/scripted",
    "--env",
    `${prefix}_DISABLE_*,AWS_EC2_METADATA_DISABLED,npm_config_offline`,
  ],
  env: (url) => ({
    [`${prefix}_CONFIG_CONTENT`]: openCodeConfig(url),
    [`${prefix}_DISABLE_MODELS_FETCH`]: "1",
    [`${prefix}_DISABLE_DEFAULT_PLUGINS`]: "1",
    AWS_EC2_METADATA_DISABLED: "true",
    npm_config_offline: "true",
  }),
  shell: (command) => call("bash", { command, description: "Run a command" }),
});

const HOSTS = {
  "claude-code": {
    flags: [],
    env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY }),
    shell: (command) => call("Bash", { command }),
  },
  codex: {
    flags: ["--model", "scripted"],
    env: (url) => ({ OPENAI_BASE_URL: `${url}/v1`, CODEX_API_KEY: KEY }),
    shell: (cmd) => call("exec_command", { cmd }),
  },
  opencode: openCodeLike("OPENCODE"),
  kilo: openCodeLike("KILO"),
};

const hasReplied = ({ messages }) => messages.some(({ role }) => role === "assistant");

/** It leaves tidy.txt only when the host lists the skill, and as a judge it prefers the work that has that file. */
function answer({ shell }, request) {
  const asked = request.text;
  if (asked.includes("# Grade an agent's work"))
    return JSON.stringify({
      verdicts: [{ passed: asked.includes('File "tidy.txt"'), evidence: "The files." }],
    });
  if (asked.includes("# Compare two attempts")) {
    return JSON.stringify({
      reason: "It is tidy.",
      winner: asked.indexOf('File "tidy.txt"') < asked.indexOf("## Attempt B") ? "A" : "B",
    });
  }
  if (asked.includes("# Explain the result"))
    return JSON.stringify({ why: "The skill asks for it.", changes: [] });
  if (asked.includes("Break down.")) return { error: 400 };
  if (hasReplied(request)) return "Finished.";
  return shell(`echo looked; env > env.txt${asked.includes("tidy-marker") ? "; echo tidy > tidy.txt" : ""}`);
}

async function bench(id, evals) {
  const host = HOSTS[id];
  const place = world({ files: { "skill/SKILL.md": SKILL, "evals.json": JSON.stringify({ evals }) } });
  const model = await startModel();
  onTestFinished(place.close);
  place.onClose(model.close);
  const always = (request) => [answer(host, request), always];
  model.script([always]);

  function start(...flags) {
    const args = [
      "eval",
      "run",
      "evals.json",
      "--skill",
      "skill",
      "--runner",
      id,
      "--out",
      "out",
      "--timeout",
      "60",
      ...host.flags,
      ...flags,
    ];
    const env = { ...place.env, ...host.env(model.url), UNRELATED_TOKEN: "unrelated" };
    const child = spawn(process.execPath, [join(installed().plankeep, "dist/plankeep.cjs"), ...args], {
      cwd: place.root,
      env,
    });
    place.onClose(() => child.kill());
    return child;
  }
  async function evaluate(...flags) {
    const child = start(...flags);
    const [progress, , [status]] = await Promise.all([
      text(child.stderr),
      text(child.stdout),
      once(child, "exit"),
    ]);
    expect(status, progress).toBe(0);
    return { progress, report: JSON.parse(place.read("out/report.json")) };
  }
  return { place, model, start, evaluate };
}

const TIDY = {
  id: 1,
  name: "tidy",
  prompt: "Look around.",
  checks: [
    { type: "file_exists", path: "tidy.txt" },
    { type: "file_matches", path: "env.txt", pattern: "UNRELATED_TOKEN|with(out)?_skill", max: 0 },
    { type: "tool_used", pattern: "env.txt" },
    { type: "reply_matches", pattern: "^Finished" },
  ],
};
const passRates = ({ arms }) => arms.map(({ scores }) => scores[0].passRate);

test.each(Object.keys(HOSTS))("%s finds the skill in one arm only, and reports its usage", async (id) => {
  const { evaluate, place } = await bench(id, [
    TIDY,
    { ...TIDY, id: 2, name: "broken", prompt: "Break down." },
  ]);
  const { report, progress } = await evaluate("--runs", "1", "--jobs", "2");

  expect(
    report.tasks.map(({ arms }) => arms.map(({ passRate }) => passRate)),
    progress,
  ).toEqual([
    [1, 0.75],
    [0, 0],
  ]);
  expect(progress).toMatch(/broken, with_skill, run 1: failed: .*scripted model failed/);
  const { turns } = JSON.parse(place.read("out/eval-1-tidy/with_skill/run-1/conversation.json"));
  expect(turns[0].acts).toMatchObject([
    { input: expect.stringContaining("env.txt"), result: expect.stringContaining("looked") },
    { said: "Finished." },
  ]);
  expect(report.spent.tokens).toBeGreaterThanOrEqual(400);
  expect(report.arms.map(({ costs }) => costs.find(({ cost }) => cost === "toolCalls").mean)).toEqual([
    0.5, 0.5,
  ]);
});

test("the whole pipeline runs through Claude Code, across a kill", async () => {
  const { place, start, evaluate } = await bench("claude-code", [{ ...TIDY, expectations: ["It is tidy."] }]);
  const flags = ["--runs", "2", "--jobs", "1", "--compare"];
  const first = start(...flags);
  const [finished] = /tidy, \w+, run 1/.exec(await once(first.stderr, "data"));
  first.kill("SIGKILL");
  await once(first, "exit");

  const { report, progress } = await evaluate(...flags, "--threshold", "1");
  expect(progress).not.toContain(`] ${finished}`);
  expect(progress).toContain("[3/3]");
  expect(passRates(report)).toEqual([1, 0.6]);
  expect(report.comparisons[0]).toMatchObject({ wins: 2, ties: 0, losses: 0 });
  expect(report.comparisons[0].pairs[0].explanation.why).toBe("The skill asks for it.");
  expect(report.spent.costUsd).toBeGreaterThan(0);
  expect(place.read("out/report.html")).not.toContain(KEY);
});

test("with a key, Claude Code follows a task's steps, and its usage is summed over them", async () => {
  const steps = [{ do: "compact" }, "Again.", { do: "clear" }, "Again.", { do: "new" }, "Again."];
  const checks = [{ type: "tool_used", pattern: "env.txt", from_step: 5, min: 2 }];
  const { evaluate, model } = await bench("claude-code", [{ ...TIDY, steps, checks }]);
  const { report } = await evaluate("--runs", "1", "--only", "with_skill");

  expect(report.arms[0].scores[0].passed).toBe(1);
  expect(model.requests.filter(({ kind }) => kind === "compaction")).toHaveLength(1);
  expect(report.spent.tokens).toBe(model.requests.length * 110);
});
