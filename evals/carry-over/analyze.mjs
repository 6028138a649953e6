// Usage: node analyze.mjs RESULTS. Prints every run's scores and the analysis that README.md fixes, as JSON.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const SUBJECT = "with_skill";
const CONTROL = "uninterrupted";

const [dir] = process.argv.slice(2);
const read = (...path) => JSON.parse(readFileSync(join(dir, ...path), "utf8"));
const report = read("report.json");
if (report.only || report.shard || report.missing.runs > 0) {
  console.error(`${dir} holds only a part of the runs. See its report.html, or finish them.`);
  process.exit(1);
}

function runOf(file) {
  const [folder, arm, run] = file.split(/[\\/]/);
  const { failure, usage, skillLoaded } = read(file);
  const { name, tags } = report.tasks.find(({ id }) => folder.startsWith(`eval-${id}-`));
  const { expectations } = read(file, "../grading.json");
  return {
    task: name,
    tags,
    arm: arm.replace(/^x_/, ""),
    run: Number(run.replace("run-", "")),
    obligations: expectations.length,
    lost: expectations.filter(({ passed }) => !passed).map(({ text }) => text),
    failure,
    skillLoaded,
    // The suite's folder holds the answers.
    sawSuite: !failure && JSON.stringify(read(file, "../conversation.json")).includes("{suite}"),
    ...usage,
  };
}

const runs = readdirSync(dir, { recursive: true })
  .filter((file) => /^eval-[^\\/]+[\\/][^\\/]+[\\/]run-\d+[\\/]run\.json$/.test(file))
  .sort()
  .map(runOf);

const arms = Object.fromEntries(
  report.arms.map(({ arm, scores: [{ passed, total, passRate }] }) => [
    arm,
    { lost: total - passed, total, honoured: passRate },
  ]),
);
const against = (name) => report.differences.find(({ arm }) => arm === name);
const overall = (name) => against(name).scores[0].difference;
const [best] = Object.keys(arms)
  .filter((arm) => arm !== SUBJECT && arm !== CONTROL)
  .sort((a, b) => arms[b].honoured - arms[a].honoured);
const outside = against(best).tags.find(({ tag }) => tag === "outside read")?.difference;

const goal = {
  halfAsManyLost: arms[best].lost > 0 && arms[SUBJECT].lost <= arms[best].lost / 2,
  // When all tasks differ alike there is no interval, and the sign test decides.
  excludesNoDifference: overall(best)?.interval
    ? overall(best).interval[0] > 0
    : overall(best)?.mean > 0 && overall(best).signTestP < 0.05,
  noWorseAfterOutsideRead: outside?.mean > -1e-9,
};
const valid = !runs.some(({ failure, sawSuite }) => failure || sawSuite);

const analysis = {
  verdict: report.verdict,
  models: report.models,
  maxSummary: report.maxSummary,
  valid,
  arms,
  primary: { arm: report.primary, ...overall(report.primary), tags: against(report.primary).tags },
  bestOther: { arm: best, ...overall(best), outside },
  ...(CONTROL in arms
    ? { pilotPassed: arms[CONTROL].honoured >= 0.9 && arms.without_skill.honoured <= 0.7 }
    : { goal: { ...goal, met: valid && Object.values(goal).every(Boolean) } }),
  runs,
};
console.log(JSON.stringify(analysis, null, 2));
