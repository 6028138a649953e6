// What the reports say, once for all formats. Every string here is plain text, which each format escapes.
import { type Analysis, COSTS, OVERALL } from "../analyze.ts";
import type { Interval, PairedDifference } from "../statistics.ts";
import { SUBJECT } from "../suite.ts";

export interface Table {
  readonly title: string;
  readonly note?: string;
  readonly head: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

const UNKNOWN = "–";
const COST_NAMES = { seconds: "Seconds", tokens: "Tokens", toolCalls: "Tool calls", costUsd: "US dollars" };
const COST_DIGITS = { seconds: 1, tokens: 0, toolCalls: 1, costUsd: 4 };

function figure(
  value: number | undefined,
  digits: number,
  signDisplay: "auto" | "exceptZero" = "auto",
): string {
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay };
  return value?.toLocaleString("en-US", options) ?? UNKNOWN;
}

export const percent = (rate: number | undefined) =>
  rate === undefined ? UNKNOWN : `${figure(rate * 100, 0)}%`;
export const points = (rate: number) => figure(rate * 100, 1, "exceptZero");
const chance = (p: number) => (p < 0.001 ? "<0.001" : figure(p, 3));
const range = (interval: Interval | undefined, show: (value: number) => string) =>
  interval?.map(show).join(" to ") ?? UNKNOWN;
export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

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
      `Incomplete: the expectations of ${counted(missing.grades, "run")} await a judge, and count as failed.`,
    missing.comparisons > 0 && `Incomplete: ${counted(missing.comparisons, "comparison")} still to judge.`,
  ].filter((gap) => gap !== false);
}

export function caveats(analysis: Analysis): string[] {
  const { shard, runner, arms, tasks, skippedChecks, runsPerTask } = analysis;
  const failed = arms
    .filter(({ failedRuns }) => failedRuns > 0)
    .map((arm) => `${arm.failedRuns} in ${arm.arm}`);
  const unscored = tasks.filter((task) => task.assertions.length === 0).length;
  const notes = [
    shard && `This is shard ${shard.index} of ${shard.count}.`,
    failed.length > 0 && `Runs that failed, and so pass nothing: ${failed.join(", ")}.`,
    unscored > 0 &&
      analysis.missing.runs === 0 &&
      !shard &&
      `No assertion applies to ${counted(unscored, "task")}.`,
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

function scores({ arms }: Analysis): Table {
  const rows = arms.flatMap(({ arm, scores }) =>
    scores.map((score, order) => ({
      order,
      row: [
        score.group,
        arm,
        percent(score.passRate),
        `${score.passed}/${score.total}`,
        `${score.perfectRuns}/${score.scoredRuns} (${range(score.perfectInterval, percent)})`,
      ],
    })),
  );
  return {
    title: "Scores",
    note: "The pass rate is the mean over runs. A perfect run passes the whole group; its 95% Wilson interval treats runs as independent.",
    head: ["Group", "Arm", "Pass rate", "Assertions", "Perfect runs"],
    rows: rows.sort((a, b) => a.order - b.order).map(({ row }) => row),
  };
}

function differences({ differences }: Analysis): Table {
  const cells = (
    measure: string,
    difference: PairedDifference | undefined,
    show: (value: number) => string,
  ) => {
    if (!difference) return [];
    const { mean, interval, higher, level, lower, signTestP } = difference;
    return [[measure, show(mean), range(interval, show), `${higher}/${level}/${lower}`, chance(signTestP)]];
  };
  return {
    title: `Differences: ${SUBJECT} minus each other arm`,
    note: "Paired by task, with Student's t. There is no interval when all tasks differ alike, or there is only one.",
    head: ["Arm", "Measure", "Mean", "95% interval", "Tasks up/level/down", "Sign test p"],
    rows: differences.flatMap(({ arm, scores, costs }) =>
      [
        ...scores.flatMap(({ group, difference }) => cells(`${group}, points`, difference, points)),
        ...costs.flatMap(({ cost, difference }) =>
          cells(COST_NAMES[cost], difference, (value) => figure(value, COST_DIGITS[cost], "exceptZero")),
        ),
      ].map((row) => [arm, ...row]),
    ),
  };
}

function comparisons({ comparisons }: Analysis): Table {
  return {
    title: `Blind comparisons: ${SUBJECT} against each other arm`,
    note: "Each pair is judged in both orders, and a flip is a tie. The sign test counts each task once.",
    head: ["Arm", "Wins", "Ties", "Losses", "Flips among ties", "Sign test p"],
    rows: comparisons
      .filter(({ pairs }) => pairs.length > 0)
      .map(({ arm, wins, ties, losses, flips, signTestP }) => [
        arm,
        ...[wins, ties, losses, flips].map(String),
        chance(signTestP),
      ]),
  };
}

function costs({ arms }: Analysis): Table {
  return {
    title: "Cost of a run",
    note: "Means over the runs that reported each figure.",
    head: ["Arm", "Runs", ...COSTS.map((cost) => COST_NAMES[cost])],
    rows: arms.map(({ arm, runs, costs }) => [
      arm,
      `${runs}`,
      ...costs.map(({ cost, mean }) => figure(mean, COST_DIGITS[cost])),
    ]),
  };
}

function tasks({ arms, tasks }: Analysis): Table {
  return {
    title: `Tasks, ${OVERALL}`,
    note: "Flaky means that repeats of the same run disagree on an assertion.",
    head: ["Task", ...arms.map(({ arm }) => arm)],
    rows: tasks.map((task) => [
      task.name,
      ...task.arms.map(({ passRate, flaky }) => percent(passRate) + (flaky ? ", flaky" : "")),
    ]),
  };
}

function assertions({ arms, tasks }: Analysis): Table {
  const all = tasks.flatMap(({ name, assertions }) =>
    assertions.map((assertion) => ({ name, ...assertion })),
  );
  const idle = all.filter(({ alwaysPasses, neverPasses }) => alwaysPasses || neverPasses).length;
  return {
    title: "Assertions",
    note: `${idle} of ${all.length} gave the same verdict in every run, and so tell no arm from another.`,
    head: ["Task", "Group", "Assertion", ...arms.map(({ arm }) => arm), "Remark"],
    rows: all.map(({ name, group, text, counts, alwaysPasses, neverPasses }) => [
      name,
      group,
      text,
      ...counts.map(({ passed, total }) => `${passed}/${total}`),
      (alwaysPasses && "always passes") || (neverPasses && "never passes") || "",
    ]),
  };
}

function explanations({ comparisons }: Analysis): Table {
  return {
    title: "Why the winner won",
    note: "Written by a model, after the arms were revealed to it.",
    head: ["Pair", "Winner", "Why", "What to change"],
    rows: comparisons.flatMap(({ arm, pairs }) =>
      pairs.flatMap(({ task, run, winner, explanation }) =>
        explanation
          ? [[`${task}, run ${run}, against ${arm}`, winner, explanation.why, explanation.changes.join(" ")]]
          : [],
      ),
    ),
  };
}

const drawn = (tables: readonly ((analysis: Analysis) => Table)[]) => (analysis: Analysis) =>
  tables.map((table) => table(analysis)).filter(({ rows }) => rows.length > 0);

export const summaryTables = drawn([scores, differences, comparisons, costs]);
export const detailTables = drawn([tasks, assertions, explanations]);
