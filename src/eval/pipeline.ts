// Takes an experiment as far as it can go. What is left to do is always read from disk, so resuming is just running.
import { setMaxListeners } from "node:events";
import { rmSync } from "node:fs";
import type { Machine } from "../machine.ts";
import { type Budget, budgetOf, type Caps } from "./budget.ts";
import { claim } from "./claim.ts";
import { runJobs } from "./execute.ts";
import { cellPath, type Experiment, type RunnerChoice } from "./experiment.ts";
import { comparisonQuestions, readPairs } from "./judge/compare.ts";
import { explanationQuestions } from "./judge/explain.ts";
import { gradingQuestions } from "./judge/grade.ts";
import { type Question, questionJob } from "./judge/question.ts";
import { judgesUsage } from "./judge/usage.ts";
import { type Desk, type DeskOptions, openDesk } from "./relay/desk.ts";
import { readResults } from "./results.ts";
import { directRunner } from "./runners/direct.ts";
import { type HandoffOptions, handoffRunner } from "./runners/handoff.ts";
import type { Job, Runner } from "./runners/runner.ts";

const ATTEMPTS_AT_A_QUESTION = 2;

export interface Progress {
  readonly label: string;
  readonly summary: string;
  readonly done: number;
  readonly total: number;
}

export interface Controls extends Caps, HandoffOptions, DeskOptions {
  readonly jobs: number;
  readonly retryFailed: boolean;
  readonly signal: AbortSignal;
  onProgress(progress: Progress): void;
}

export interface Halt {
  /** Prompt files that agents have yet to carry out. */
  readonly prompts: readonly string[];
  /** Why the budget stopped the work. */
  readonly stopped?: string;
}

export async function advance(machine: Machine, experiment: Experiment, controls: Controls): Promise<Halt> {
  const release = claim(experiment.dir);
  let desk: Desk | undefined;
  try {
    if (experiment.runner.id === "relay") desk = await openDesk(machine, controls);
    return await runStages(machine, experiment, controls, desk);
  } finally {
    await desk?.close();
    release();
  }
}

async function runStages(
  machine: Machine,
  experiment: Experiment,
  controls: Controls,
  desk?: Desk,
): Promise<Halt> {
  setMaxListeners(0, controls.signal);
  const limits = { timeoutSeconds: experiment.timeoutSeconds, signal: controls.signal };
  const handoff = handoffRunner(machine, experiment, controls);
  const runnerFor = (choice: RunnerChoice) =>
    choice.id === "handoff"
      ? handoff
      : directRunner(machine, experiment, choice, limits, choice.id === "relay" ? desk : undefined);

  const earlier = readResults(experiment);
  const budget = budgetOf(controls, [
    ...earlier.map(({ usage }) => usage),
    ...judgesUsage(experiment, earlier),
  ]);
  for (const result of earlier) {
    if (controls.retryFailed && result.failure) rmSync(cellPath(experiment, result), { recursive: true });
  }

  const ask = (questions: Question[]) => questions.map((question) => questionJob(question, experiment.dir));
  const judging = () => {
    const results = readResults(experiment);
    const pairs = readPairs(experiment, results);
    return ask([...gradingQuestions(experiment, results), ...comparisonQuestions(experiment, pairs)]);
  };
  const explaining = () =>
    ask(explanationQuestions(experiment, readPairs(experiment, readResults(experiment))));
  const stages = [
    { choice: experiment.runner, attempts: 1, jobs: () => runJobs(machine, experiment, limits) },
    { choice: experiment.judge, attempts: ATTEMPTS_AT_A_QUESTION, jobs: judging },
    { choice: experiment.judge, attempts: ATTEMPTS_AT_A_QUESTION, jobs: explaining },
  ];

  for (const { choice, attempts, jobs } of stages) {
    for (let attempt = 0; attempt < attempts; attempt++) {
      const stopped = await performAll(runnerFor(choice), jobs(), budget, controls);
      if (stopped) return { prompts: [], stopped };
    }
    const prompts = handoff.prompts();
    if (prompts.length > 0) return { prompts };
  }
  return { prompts: [] };
}

/** After an error no job starts, but those under way are paid for, so they finish and are kept. */
async function performAll(
  runner: Runner,
  jobs: Job[],
  budget: Budget,
  controls: Controls,
): Promise<string | undefined> {
  const queue = [...jobs];
  const errors: unknown[] = [];
  let done = 0;
  async function work(): Promise<void> {
    while (errors.length === 0 && !budget.exhausted()) {
      const job = queue.shift();
      if (!job) return;
      controls.signal.throwIfAborted();
      const performed = await runner.perform(job);
      if (!performed) continue;
      budget.charge(performed.outcome);
      controls.onProgress({ label: job.label, summary: performed.summary, done: ++done, total: jobs.length });
    }
  }
  const workers = Math.min(controls.jobs, jobs.length);
  await Promise.all(Array.from({ length: workers }, () => work().catch((error) => errors.push(error))));
  if (errors.length > 0) throw errors[0];
  return queue.length > 0 ? budget.exhausted() : undefined;
}
