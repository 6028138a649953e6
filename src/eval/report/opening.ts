// The sentences that every report opens with. They are plain text, which each format escapes.
import type { Analysis } from "../analyze.ts";
import type { PairedDifference } from "../statistics.ts";
import { BASELINE, SUBJECT } from "../suite.ts";
import { chance, counted, figure, percent, points, range } from "./figures.ts";

/** The result in one sentence, which claims a difference only where chance is an unlikely cause. */
export function verdict(analysis: Analysis): string {
  const { skill, primary, arms, differences, comparisons, missing } = analysis;
  const rival = primary === BASELINE ? "no skill" : primary;
  const [ours, theirs] = [arms[0], arms.find(({ arm }) => arm === primary)];
  if (missing.runs + missing.grades + missing.comparisons > 0)
    return `No verdict on ${skill} yet: the results are incomplete.`;
  const crashed = [ours, theirs].find((arm) => arm && arm.runs > 0 && arm.failedRuns === arm.runs);
  if (crashed) return `No verdict on ${skill}: every run of ${crashed.arm} failed.`;

  const { seen = 0, loaded = 0 } = ours?.skillLoads ?? {};
  const unloaded = seen > 0 && loaded === 0 ? ", though no run loaded the skill" : "";
  const difference = differences.find(({ arm }) => arm === primary)?.scores[0]?.difference;
  if (difference) {
    const rates = [ours, theirs].map((arm) => percent(arm?.scores[0]?.passRate)).join(" against ");
    const claim = claimFrom(
      difference.interval?.map(Math.sign) ?? bySignTest(difference.mean, difference.signTestP),
    );
    return `${skill} ${claim} ${rival}${unloaded}: it passed ${rates} (${uncertainty(difference)}).`;
  }
  const judged = comparisons.find(({ arm }) => arm === primary) ?? comparisons[0];
  if (!judged) return `No verdict on ${skill}: no assertion was tested in both ${SUBJECT} and ${primary}.`;
  const { arm, wins, ties, losses, signTestP } = judged;
  const claim = claimFrom(bySignTest(wins - losses, signTestP));
  const tally = `it won ${wins}, tied ${ties} and lost ${losses} blind comparisons`;
  return `${skill} ${claim} ${arm === primary ? rival : arm}${unloaded}: ${tally} (sign test p ${chance(signTestP)}).`;
}

const bySignTest = (lead: number, p: number) => [p < 0.05 ? Math.sign(lead) : 0];

function claimFrom(signs: readonly number[]): string {
  if (signs.every((sign) => sign > 0)) return "did better than";
  if (signs.every((sign) => sign < 0)) return "did worse than";
  return "cannot be told apart from";
}

function uncertainty({ mean, interval, higher, level, lower, signTestP }: PairedDifference): string {
  const tasks = higher + level + lower;
  const gap = `${points(mean)} points`;
  if (interval) return `${gap}, 95% interval ${range(interval, points)}, over ${counted(tasks, "task")}`;
  if (tasks === 1) return `${gap} on one task, too few for an interval`;
  return `${gap} on each of ${tasks} tasks, sign test p ${chance(signTestP)}`;
}

export function headline({ skill }: Analysis): string {
  return `Evaluation of ${skill}`;
}

export function method({ runner, models, tasks, arms, runsPerTask, judge, spent }: Analysis): string {
  const by = (id: string, names: readonly string[]) =>
    `${id}${names.length > 0 ? ` (${names.join(", ")})` : ""}`;
  const cost = ({ costUsd }: { costUsd?: number }) =>
    costUsd === undefined ? "" : `, $${figure(costUsd, 4)}`;
  const size = `${counted(tasks.length, "task")}, ${counted(arms.length, "arm")}, ${counted(runsPerTask, "run")} of each.`;
  const judged = judge ? ` Judge: ${by(judge.runner, judge.models)}${cost(judge)}.` : "";
  return `${size} Runner: ${by(runner, models)}${cost(spent)}.${judged}`;
}

/** What is still to be done before the figures are final. */
export function gaps({ missing }: Analysis): string[] {
  return [
    missing.runs > 0 && `Incomplete: ${counted(missing.runs, "run")} still to do.`,
    missing.grades > 0 &&
      `Incomplete: the expectations of ${counted(missing.grades, "run")} await a judge, and are left out.`,
    missing.comparisons > 0 && `Incomplete: ${counted(missing.comparisons, "comparison")} still to judge.`,
  ].filter((gap) => gap !== false);
}

export function caveats(analysis: Analysis): string[] {
  const { shard, only, runner, arms, warnings, skippedChecks, runsPerTask, maxSummary } = analysis;
  const failed = arms
    .filter(({ failedRuns }) => failedRuns > 0)
    .map((arm) => `${arm.failedRuns} in ${arm.arm}`);
  const unloaded = arms
    .filter(({ skillLoads }) => skillLoads.loaded < skillLoads.seen)
    .map(({ arm, skillLoads: { seen, loaded } }) => `${seen - loaded} of ${counted(seen, "run")} of ${arm}`);
  const notes = [
    shard && `This is shard ${shard.index} of ${shard.count}.`,
    only && `This is only a part of the suite: ${only.join(", ")}.`,
    failed.length > 0 && `Runs that failed, and so pass nothing: ${failed.join(", ")}.`,
    unloaded.length > 0 && `The skill never loaded in ${unloaded.join(", and ")}.`,
    ...warnings,
    maxSummary && `A stress test: summaries were capped at ${counted(maxSummary, "character")}.`,
    runner === "relay" &&
      "Under relay, agents stood in for the host's model and named it themselves. Tokens, cost and time are unknown.",
    skippedChecks > 0 &&
      `Left out ${counted(skippedChecks, "check")} of tool use, which this runner did not report.`,
    runsPerTask === 1 && "With one run of each task, flakiness cannot show.",
    runner === "handoff" &&
      "Under handoff the skill's text is in the prompt: its hooks and its triggering are not tested.",
    arms.some(({ selfReportedCalls }) => selfReportedCalls) &&
      "Counts of tool calls are self-reported by the agents.",
  ];
  return [...gaps(analysis), ...notes.filter((note) => typeof note === "string")];
}
