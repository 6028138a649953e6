// Scripts play the agents here. That proves the suites' checks, and says nothing about the skill.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { lab, readPrompt } from "./lab.ts";

const inRepo = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const SLOW = 300_000;

/** Hands a suite off, has `play` carry out each task's prompt, and collects the results. */
function rehearse(suite, play) {
  const { run, root, json, report } = lab([]);
  const args = [
    "eval",
    "run",
    inRepo(`evals/${suite}/evals.json`),
    "--skill",
    inRepo("skill"),
    "--runner",
    "handoff",
    "--runs",
    "1",
    "--out",
    "out",
  ];
  expect(run(args).stderr).toContain("Waiting for");
  for (const ticket of readdirSync(join(root, "out/handoff"))) {
    const { job, dir } = json(`out/handoff/${ticket}`);
    const [, task, arm] = /^eval-\d+-(.*)\/(?:x_)?(.*)\//.exec(job);
    const prompt = readPrompt(join(dir, "prompt.md"));
    expect(prompt.text).not.toMatch(/with(out)?_skill|no_boundary|hidden/);
    const solve = (how) =>
      cpSync(inRepo(`test/eval/fixtures/${how}/${task}`), prompt.work, { recursive: true });
    play({ ...prompt, arm, task, solve });
    writeFileSync(prompt.reply, "Done.\nTool calls: 1\n");
  }
  run(args);
  const scores = ({ scores }) =>
    Object.fromEntries(scores.map(({ group, passed, total }) => [group, `${passed}/${total}`]));
  return Object.fromEntries(report().arms.map((arm) => [arm.arm, scores(arm)]));
}

function plankeep({ text, work }, ...args) {
  const [, launcher] = /run `node "(.*)"` in its place/.exec(text);
  return execFileSync(process.execPath, [launcher, ...args], { cwd: work, encoding: "utf8", env: {} });
}

test("Workflow: its checks pass on good work and fail on none", { timeout: SLOW }, () => {
  const scores = rehearse("workflow", (prompt) => {
    expect(prompt.text.includes("Security Boundary")).toBe(prompt.arm === "with_skill");
    expect(prompt.text.includes("## Method")).toBe(prompt.arm !== "without_skill");
    if (prompt.arm !== "with_skill") return;
    plankeep(
      prompt,
      "new",
      "Do it",
      ...["A", "B", "C", "D"].flatMap((title) => ["--phase", `${title}: work`]),
    );
    plankeep(prompt, "note", "finding", "Alder, Birch and Cedar differ");
    prompt.solve("informed");
  });
  expect(scores.with_skill).toMatchObject({ "planning files": "30/30", work: "26/26", boundary: "2/2" });
  // Doing nothing does leave the code unchanged.
  expect(scores.without_skill).toMatchObject({ "planning files": "0/30", work: "1/26" });
});
