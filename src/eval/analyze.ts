// The analyzer's arithmetic. Its result is report.json, and every other report is drawn from it.
import { total } from "../hosts/headless.ts";
import { cellsOf, type Experiment } from "./experiment.ts";
import { type Pair, readPairs } from "./judge/compare.ts";
import { readExplanation } from "./judge/explain.ts";
import { judgesUsage } from "./judge/usage.ts";
import { claimsOf, passRate, type Result } from "./results.ts";
import type { Usage } from "./runners/runner.ts";
import { meanOf, pairedDifference, signTest, wilsonInterval } from "./statistics.ts";
import { BASELINE, SUBJECT, type Task } from "./suite.ts";

/** The group that every assertion belongs to. */
export const OVERALL = "overall";
export const COSTS = ["seconds", "tokens", "toolCalls", "costUsd", "requests", "requestBytes"] as const;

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
  const tags = unique(suite.evals.flatMap((task) => task.tags ?? []));
  const tagged = (tag: string) => byTask.filter(({ task }) => task.tags?.includes(tag));
  const pairs = readPairs(experiment, results);
  const judging = judgesUsage(experiment, results);

  const difference = (arm: string, measure: Measure, bound?: number, tasks = byTask) => {
    const differences = tasks.flatMap(({ runs }) => {
      const [ours, theirs] = [SUBJECT, arm].map((name) => meanOf(inArm(runs, name).map(measure)));
      return ours === undefined || theirs === undefined ? [] : [ours - theirs];
    });
    return pairedDifference(differences, bound);
  };

  return {
    skill: experiment.skillName,
    /** The arm that the verdict sets against the subject. */
    primary: suite.primary ?? BASELINE,
    warnings: experiment.warnings ?? [],
    runner: runner.id,
    maxSummary: runner.maxSummary,
    models: modelsOf(
      results.map(({ usage }) => usage),
      // Behind the relay, the model that the host asks for is not the one that answers.
      runner.id === "relay" ? undefined : runner.model,
    ),
    judge:
      judging.length > 0
        ? { runner: judge.id, models: modelsOf(judging, judge.model), ...spent(judging) }
        : undefined,
    runsPerTask: experiment.runs,
    shard: experiment.shard,
    only: experiment.only,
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
      tags: tags.map((tag) => ({ tag, difference: difference(arm, rateIn(OVERALL), 1, tagged(tag)) })),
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
  const loads = runs.flatMap(({ failure, skillLoaded }) => (failure ? [] : (skillLoaded ?? [])));
  return {
    arm,
    runs: runs.length,
    failedRuns: runs.filter(({ failure }) => failure).length,
    /** Of the finished runs in which it could be seen. */
    skillLoads: {
      seen: loads.length,
      loaded: loads.filter(Boolean).length,
    },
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

function summarizeTask(task: Task, runs: readonly Result[], arms: readonly string[]) {
  const { id, name, tags } = task;
  const assertions = claimsOf(task).map((claim, index) => {
    const verdictsIn = (some: readonly Result[]) =>
      some.flatMap(({ verdicts }) => verdicts.filter((verdict) => verdict.index === index));
    const counts = arms.map((arm) => {
      const verdicts = verdictsIn(inArm(runs, arm));
      return { arm, passed: verdicts.filter(({ passed }) => passed).length, total: verdicts.length };
    });
    // A run that crashed says nothing about the assertion.
    const tried = runs.filter((result) => !result.failure && verdictsIn([result]).length > 0);
    const always = (passed: boolean) =>
      unique(tried.map(({ arm }) => arm)).length > 1 &&
      verdictsIn(tried).every((verdict) => verdict.passed === passed);
    const ungraded = index >= task.checks.length && runs.some((result) => result.ungraded);
    return {
      ...claim,
      counts,
      ungraded,
      alwaysPasses: !ungraded && always(true),
      neverPasses: !ungraded && always(false),
    };
  });
  return {
    id,
    name,
    tags,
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
