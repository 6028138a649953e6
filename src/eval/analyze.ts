// The analyzer's arithmetic. Its result is report.json, and every other report is drawn from it.
import { total } from "../hosts/headless.ts";
import { cellsOf, type Experiment } from "./experiment.ts";
import { type Pair, readPairs } from "./judge/compare.ts";
import { readExplanation } from "./judge/explain.ts";
import { judgesUsage } from "./judge/usage.ts";
import { passRate, type Result } from "./results.ts";
import type { Usage } from "./runners/runner.ts";
import { meanOf, pairedDifference, signTest, wilsonInterval } from "./statistics.ts";
import { SUBJECT, type Task } from "./suite.ts";

/** The group that every assertion belongs to. */
export const OVERALL = "overall";
export const COSTS = ["seconds", "tokens", "toolCalls", "costUsd"] as const;

export type Analysis = ReturnType<typeof analyze>;
type Measure = (result: Result) => number | undefined;

const unique = <T>(values: readonly T[]): T[] => [...new Set(values)];
const inArm = (results: readonly Result[], arm: string) =>
  results.filter((result) => result.arm.name === arm);
const inGroup = ({ verdicts }: Result, group: string) =>
  verdicts.filter((verdict) => group === OVERALL || verdict.group === group);
const rateIn =
  (group: string): Measure =>
  (result) =>
    passRate(inGroup(result, group));

export function analyze(experiment: Experiment, results: readonly Result[]) {
  const { suite, runner, judge } = experiment;
  const arms = experiment.arms.map(({ name }) => name);
  const named = unique(results.flatMap(({ verdicts }) => verdicts.map(({ group }) => group)));
  const groups = named.length > 1 ? unique([OVERALL, ...named]) : [OVERALL];
  const byTask = suite.evals.map((task) => ({
    task,
    runs: results.filter((result) => result.task === task),
  }));
  const pairs = readPairs(experiment, results);
  const judging = judgesUsage(experiment, results);

  const difference = (arm: string, measure: Measure, bound?: number) => {
    const differences = byTask.flatMap(({ runs }) => {
      const [ours, theirs] = [SUBJECT, arm].map((name) => meanOf(inArm(runs, name).map(measure)));
      return ours === undefined || theirs === undefined ? [] : [ours - theirs];
    });
    return pairedDifference(differences, bound);
  };

  return {
    skill: experiment.skillName,
    runner: runner.id,
    models: modelsOf(
      results.map(({ usage }) => usage),
      runner.model,
    ),
    judge:
      judging.length > 0
        ? { runner: judge.id, models: modelsOf(judging, judge.model), ...spent(judging) }
        : undefined,
    runsPerTask: experiment.runs,
    shard: experiment.shard,
    missing: {
      runs: cellsOf(experiment).length - results.length,
      grades: results.filter(({ ungraded }) => ungraded).length,
      comparisons: pairs.filter(({ winner }) => !winner).length,
    },
    skippedChecks: results.flatMap(({ findings }) => findings).filter((finding) => finding === null).length,
    spent: spent(results.map(({ usage }) => usage)),
    arms: arms.map((arm) => summarizeArm(arm, inArm(results, arm), groups)),
    /** Each is the subject's figure minus that of `arm`. */
    differences: arms.slice(1).map((arm) => ({
      arm,
      scores: groups.map((group) => ({ group, difference: difference(arm, rateIn(group), 1) })),
      costs: COSTS.map((cost) => ({ cost, difference: difference(arm, ({ usage }) => usage[cost]) })),
    })),
    tasks: byTask.map(({ task, runs }) => summarizeTask(task, runs, arms)),
    comparisons: experiment.compare.map((arm) =>
      summarizePairs(
        experiment,
        arm,
        pairs.filter(({ rival }) => rival.arm.name === arm),
      ),
    ),
  };
}

function modelsOf(usages: readonly Usage[], asked: string | undefined): string[] {
  return unique(usages.flatMap(({ model = asked }) => model ?? []));
}

function spent(usages: readonly Usage[]) {
  return {
    tokens: total(usages.map(({ tokens }) => tokens)),
    costUsd: total(usages.map(({ costUsd }) => costUsd)),
  };
}

function summarizeArm(arm: string, runs: readonly Result[], groups: readonly string[]) {
  return {
    arm,
    runs: runs.length,
    failedRuns: runs.filter(({ failure }) => failure).length,
    scores: groups.map((group) => {
      const verdicts = runs.flatMap((result) => inGroup(result, group));
      const rates = runs.map(rateIn(group)).filter((rate) => rate !== undefined);
      const perfectRuns = rates.filter((rate) => rate === 1).length;
      return {
        group,
        passed: verdicts.filter(({ passed }) => passed).length,
        total: verdicts.length,
        /** The mean over runs, as in skill-creator, so a task with many assertions weighs no more. */
        passRate: meanOf(rates),
        scoredRuns: rates.length,
        perfectRuns,
        perfectInterval: wilsonInterval(perfectRuns, rates.length),
      };
    }),
    costs: COSTS.map((cost) => ({ cost, mean: meanOf(runs.map(({ usage }) => usage[cost])) })),
    selfReportedCalls: runs.some(({ usage }) => usage.selfReported),
  };
}

function summarizeTask({ id, name }: Task, runs: readonly Result[], arms: readonly string[]) {
  const claims = new Map(
    runs.flatMap(({ verdicts }) => verdicts.map((verdict) => [verdict.index, verdict] as const)),
  );
  const assertions = [...claims.values()].map(({ index, text, group }) => {
    const counts = arms.map((arm) => {
      const verdicts = inArm(runs, arm).flatMap((result) =>
        result.verdicts.filter((verdict) => verdict.index === index),
      );
      return { arm, passed: verdicts.filter(({ passed }) => passed).length, total: verdicts.length };
    });
    const tried = counts.filter((count) => count.total > 0);
    const always = (rate: number) =>
      tried.length > 1 && tried.every((count) => count.passed === rate * count.total);
    return { text, group, counts, alwaysPasses: always(1), neverPasses: always(0) };
  });
  return {
    id,
    name,
    arms: arms.map((arm) => ({
      arm,
      passRate: meanOf(inArm(runs, arm).map(rateIn(OVERALL))),
      /** Whether repeats of the same run disagree on some assertion. */
      flaky: assertions.some(({ counts }) =>
        counts.some((count) => count.arm === arm && count.passed > 0 && count.passed < count.total),
      ),
    })),
    assertions,
  };
}

function summarizePairs(experiment: Experiment, arm: string, pairs: readonly Pair[]) {
  const decided = pairs.filter(({ winner }) => winner);
  const score = ({ winner, subject, rival }: Pair) => Number(winner === subject) - Number(winner === rival);
  const count = (scores: readonly number[], sign: number) =>
    scores.filter((value) => Math.sign(value) === sign).length;
  const scores = decided.map(score);
  const taskScores = experiment.suite.evals.map(
    (task) => total(decided.filter(({ rival }) => rival.task === task).map(score)) ?? 0,
  );
  return {
    arm,
    wins: count(scores, 1),
    losses: count(scores, -1),
    ties: count(scores, 0),
    flips: decided.filter(({ flipped }) => flipped).length,
    /** Over tasks, each going to the arm that won more of its pairs. */
    signTestP: signTest(count(taskScores, 1), count(taskScores, -1)),
    pairs: decided.map((pair) => ({
      id: pair.rival.task.id,
      task: pair.rival.task.name,
      run: pair.rival.run,
      winner: typeof pair.winner === "object" ? pair.winner.arm.name : "tie",
      flipped: pair.flipped,
      judgements: pair.showings.map(({ a, b, judged }) => ({
        a: a.arm.name,
        b: b.arm.name,
        ...judged?.answer,
      })),
      explanation: readExplanation(experiment, pair)?.answer,
    })),
  };
}
