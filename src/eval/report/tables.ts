// What the reports say, once for all formats. Every string here is plain text, which each format escapes.
import { type Analysis, COSTS, OVERALL } from "../analyze.ts";
import type { PairedDifference } from "../statistics.ts";
import { SUBJECT } from "../suite.ts";
import { against, chance, figure, percent, points, range, UNKNOWN } from "./figures.ts";

export interface Table {
  readonly title: string;
  readonly note?: string;
  readonly head: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

const COST_NAMES = {
  seconds: "Seconds",
  tokens: "Tokens",
  toolCalls: "Tool calls",
  costUsd: "US dollars",
  requests: "Requests",
  requestBytes: "Request bytes",
};
const COST_DIGITS = { seconds: 1, tokens: 0, toolCalls: 1, costUsd: 4, requests: 1, requestBytes: 0 };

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
    head: ["Arms", "Measure", "Mean", "95% interval", "Tasks up/level/down", "Sign test p"],
    rows: differences.flatMap(({ arm, scores, tags, costs }) =>
      [
        ...scores.flatMap(({ group, difference }) => cells(`${group}, points`, difference, points)),
        ...tags.flatMap(({ tag, difference }) => cells(`tasks tagged ${tag}, points`, difference, points)),
        ...costs.flatMap(({ cost, difference }) =>
          cells(COST_NAMES[cost], difference, (value) => figure(value, COST_DIGITS[cost], "exceptZero")),
        ),
      ].map((row) => [against(arm), ...row]),
    ),
  };
}

function comparisons({ comparisons }: Analysis): Table {
  return {
    title: `Blind comparisons: ${SUBJECT} against each other arm`,
    note: "Each pair is judged in both orders, and a flip is a tie. The sign test counts each task once.",
    head: ["Arms", "Wins", "Ties", "Losses", "Flips among ties", "Sign test p"],
    rows: comparisons
      .filter(({ pairs }) => pairs.length > 0)
      .map(({ arm, wins, ties, losses, flips, signTestP }) => [
        against(arm),
        ...[wins, ties, losses, flips].map(String),
        chance(signTestP),
      ]),
  };
}

function costs({ arms }: Analysis): Table {
  const known = COSTS.filter((_, index) => arms.some(({ costs }) => costs[index]?.mean !== undefined));
  return {
    title: "Cost of a run",
    note: "Means over the runs that reported each figure.",
    head: ["Arm", "Runs", ...known.map((cost) => COST_NAMES[cost])],
    rows: arms.map(({ arm, runs, costs }) => [
      arm,
      `${runs}`,
      ...costs
        .filter(({ cost }) => known.includes(cost))
        .map(({ cost, mean }) => figure(mean, COST_DIGITS[cost])),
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
    note: `${idle} of ${all.length} gave the same verdict in every run that finished, and so tell no arm from another.`,
    head: ["Task", "Group", "Assertion", ...arms.map(({ arm }) => arm), "Remark"],
    rows: all.map(({ name, group, text, counts, ungraded, alwaysPasses, neverPasses }) => [
      name,
      group,
      text,
      ...counts.map(({ passed, total }) => (total > 0 ? `${passed}/${total}` : UNKNOWN)),
      (ungraded && "not graded yet") ||
        (alwaysPasses && "always passes") ||
        (neverPasses && "never passes") ||
        "",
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
          ? [[`${task}, run ${run}, ${against(arm)}`, winner, explanation.why, explanation.changes.join(" ")]]
          : [],
      ),
    ),
  };
}

const drawn = (tables: readonly ((analysis: Analysis) => Table)[]) => (analysis: Analysis) =>
  tables.map((table) => table(analysis)).filter(({ rows }) => rows.length > 0);

export const summaryTables = drawn([scores, differences, comparisons, costs]);
export const detailTables = drawn([tasks, assertions, explanations]);
