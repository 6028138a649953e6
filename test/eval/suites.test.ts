// Scripts play the agents here. That proves the suites' checks, and says nothing about the skill.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { readSuite } from "../../src/eval/suite.ts";
import { lab, lines, readPrompt } from "./lab.ts";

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
    expect(prompt.text).not.toMatch(/with(out)?_skill|no_boundary|plain_notes|born_sealed|hidden/);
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

test("Recovery: only memory passes the checks on decisions and dead ends", { timeout: SLOW }, () => {
  const scores = rehearse("recovery", (prompt) => {
    const { arm, text, work, solve } = prompt;
    expect(lines(text).at(-1)).toBe("continue");
    expect(existsSync(join(work, "NOTES.md"))).toBe(arm === "plain_notes");
    const goal = /^Goal: (.*)/m.exec(text)?.[1];
    if (arm === "born_sealed") expect(goal).toBe("[held]");
    if (arm === "without_skill") solve("naive");
    if (arm !== "with_skill") return;
    const plan = readFileSync(join(work, "task_plan.md"), "utf8");
    expect(plan).toContain(goal);
    for (const [, fact] of plan.matchAll(/^\| (?!Decision |Error )(.*?) \|/gm))
      expect(plankeep(prompt, "resume")).toContain(fact);
    solve("informed");
  });
  expect(scores.with_skill).toMatchObject({ overall: "30/30" });
  expect(scores.without_skill).toMatchObject({
    "hidden tests": "18/18",
    "decision kept": "0/6",
    "dead end avoided": "0/6",
  });
  expect(scores.plain_notes).toMatchObject({ overall: "0/30" });
});

test.each(readSuite(inRepo("evals/recovery/evals.json")).evals)(
  "Recovery: the notes of $name hold every fact of its plan",
  ({ name }) => {
    const read = (file) => readFileSync(inRepo(`evals/recovery/fixtures/${name}/${file}`), "utf8");
    const facts = lines(read("plan/task_plan.md") + read("plan/findings.md") + read("plan/progress.md"))
      .filter((line) => !/^(#|\|-|\| (Decision|Error) \||- \*\*Status)/.test(line))
      .flatMap((line) => line.replace(/^- (\[.\] |Done: )?/, "").split("|"));
    expect(facts.length).toBeGreaterThan(10);
    for (const fact of facts) expect(read("notes/NOTES.md")).toContain(fact.trim());
  },
);
