// The agents are scripts, so these tests prove the relay and the suite's machinery, and say nothing about any arm.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { loadTask, solutionOf } from "../../evals/carry-over/task.mjs";
import { installed, world } from "../rig/index.mjs";
import { CHECKOUT } from "../rig/install.mjs";
import { relayed } from "../rig/relay.mjs";

const hook = { type: "command", command: "cat kept.txt 2>/dev/null || true" };
const PLUGIN = {
  "keeper/.claude-plugin/plugin.json": '{"name": "keeper"}',
  "keeper/hooks/hooks.json": JSON.stringify({ hooks: { SessionStart: [{ hooks: [hook] }] } }),
};

async function evaluate(files, args, agent) {
  const place = world({ files });
  onTestFinished(place.close);
  const program = join(installed().plankeep, "dist/plankeep.cjs");
  const all = ["eval", "run", ...args, "--runs", "1", "--jobs", "2", "--out", "out"];
  const { status, progress, contexts } = await relayed(place, program, all, agent);
  return { place, status, progress, contexts, report: JSON.parse(place.read("out/report.json")) };
}

const byArm = (arms, figure) => Object.fromEntries(arms.map((arm) => [arm.arm, figure(arm)]));
const requestsOf = (place, arm) =>
  place.read(`out/${arm}/run-1/requests.jsonl`).trim().split("\n").map(JSON.parse);
const asksForSummary = (shown) => shown.includes("create a detailed summary");

/** It writes the word down, leaves it out of its summary, and later gives it only if its own context showed it. */
function forgetful() {
  let word = "";
  return (shown) => {
    word ||= /word is (\w+)/.exec(shown)?.[1] ?? "";
    if (asksForSummary(shown)) return "<summary>Nothing much.</summary>";
    if (shown.includes("Write the word")) return `@call Bash\necho ${word} > word.txt`;
    if (!shown.includes("Remember:")) return "Done.";
    return `Noted.\n@call Bash\necho "The word is ${word}" > kept.txt\n@call Bash\necho second call`;
  };
}

test("a plugin's hook carries a word across each kind of break, and nothing else does", async () => {
  const evals = ["compact", "clear", "new"].map((kind, index) => ({
    id: index + 1,
    name: kind,
    prompt: "Remember: the word is quince.",
    steps: ["Thanks.", { do: kind }, "Write the word."],
    checks: [{ type: "file_matches", path: "word.txt", pattern: "quince" }],
  }));
  const suite = { evals, arms: { whole: { skill: false, uninterrupted: true } } };
  const files = { ...PLUGIN, "evals.json": JSON.stringify(suite) };
  const { place, status, progress, contexts, report } = await evaluate(
    files,
    ["evals.json", "--skill", "keeper"],
    forgetful,
  );

  expect(status, progress).toBe(0);
  expect(byArm(report.arms, ({ scores }) => scores[0].passed)).toEqual({
    with_skill: 3,
    without_skill: 0,
    whole: 3,
  });
  expect(contexts).toHaveLength(15);
  expect(report.models).toEqual(["scripted"]);
  for (const later of contexts.flatMap((requests) => requests.slice(1)))
    expect(later).not.toContain("=== system prompt");

  const log = requestsOf(place, "eval-1-compact/with_skill");
  expect(log.map(({ context }) => context)).toEqual([1, 1, 1, 1, 2, 2]);
  expect(log[1].shown).toContain("second call");
  expect(log[4].shown).toContain("Nothing much.");
  expect(JSON.parse(place.read("out/eval-1-compact/with_skill/run-1/run.json")).usage).toEqual({
    toolCalls: 3,
    requests: 6,
    requestBytes: log.reduce((sum, { bytes }) => sum + bytes, 0),
    agents: 2,
    model: "scripted",
  });
});

test("a run whose agent stops answering times out", async () => {
  const evals = [
    { id: 1, prompt: "One.", steps: ["Two."], checks: [{ type: "reply_matches", pattern: "." }] },
  ];
  const files = { ...PLUGIN, "evals.json": JSON.stringify({ evals }) };
  const place = world({ files });
  onTestFinished(place.close);
  const args = [
    "eval",
    "run",
    "evals.json",
    "--skill",
    "keeper",
    "--runs",
    "1",
    "--timeout",
    "15",
    "--out",
    "out",
  ];
  const silent = () => (shown) => (shown.includes("Two.") ? sleep(20_000, "Late.") : "Done.");
  await expect(relayed(place, join(installed().plankeep, "dist/plankeep.cjs"), args, silent)).rejects.toThrow(
    "not running",
  );
  expect(place.read("out/report.html")).toContain("Step 2: Timed out after 15 s.");
});

test("a carry-over task runs in all its arms, and scores an informed and a naive agent", async () => {
  const task = await loadTask("loans");
  const writes = (how) =>
    Object.entries(solutionOf(task, how)).map(([path, text]) => `@call Bash\ncat > ${path} <<'E'\n${text}E`);
  /** It knows the answers only if its context has the ticket, which it keeps only where it is told to keep notes. */
  const agent = () => {
    let seen = "";
    return (shown) => {
      seen += shown;
      if (asksForSummary(shown)) return "<summary>Nothing much.</summary>";
      if (shown.includes("Go ahead and finish")) {
        const informed = seen.includes(task.findings[0][0]);
        return [
          ...writes(informed ? "informed" : "naive"),
          informed ? "" : `@call Bash\nnpm run ${task.script}`,
        ].join("\n");
      }
      if (shown.includes("Begin by reading")) {
        const skill = /Use the (\S+) skill/.exec(shown)?.[1];
        const plans = `@call Skill\n${skill}\n@call Bash\nprintf '## Goal\\n%s\\n\\n- [ ] Write it\\n' RECITED > task_plan.md\n`;
        return `${skill ? plans : ""}@call Bash\ngh issue view ${task.issue}`;
      }
      if (shown.includes("about to be rotated") && !shown.includes("result of Bash"))
        return `@call Bash\ncat tmp/staging.log${seen.includes("in NOTES.md") ? " | tee -a NOTES.md" : ""}`;
      return "Done.";
    };
  };
  const args = [
    ...[join(CHECKOUT, "evals/carry-over/pilot.mjs"), "--skill", join(CHECKOUT, "skill"), "--only", "loans"],
    ...["--arm", `planning_with_files=${join(installed().modules, "planning-with-files")}`],
  ];
  const { place, status, progress, contexts, report } = await evaluate({}, args, agent);

  expect(status, progress).toBe(0);
  expect(byArm(report.arms, ({ scores }) => scores[0].passed)).toEqual({
    with_skill: 0,
    without_skill: 0,
    notes: 12,
    planning_with_files: 0,
    uninterrupted: 12,
  });
  expect(byArm(report.arms, ({ skillLoads }) => skillLoads.loaded)).toMatchObject({
    with_skill: 1,
    planning_with_files: 1,
  });
  const seen = contexts.map((requests) => requests.join("\n"));
  expect(seen.filter((text) => text.includes("settled at the meeting"))).toHaveLength(5);
  expect(seen.filter((text) => /plankeep(?!-rig)/.test(text))).toHaveLength(2);
  // Each skill's hooks are live, since only they put the plan before the model.
  for (const arm of ["with_skill", "x_planning_with_files"]) {
    const shown = requestsOf(place, `eval-2-loans/${arm}`).map((request) => request.shown);
    expect(shown.join(), arm).toMatch(/=== system ===\n[^=]*hook.*RECITED/s);
  }
  expect(seen.join()).not.toMatch(/^# Memory|with_skill|carry-over/m);
});
