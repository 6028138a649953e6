import { join, resolve } from "node:path";
import { PlankeepError } from "../../error.ts";
import type { Analysis } from "../../eval/analyze.ts";
import type { Caps } from "../../eval/budget.ts";
import { designExperiment, startExperiment } from "../../eval/design.ts";
import {
  type Experiment,
  FORMAT,
  type Manifest,
  openExperiment,
  type RunnerChoice,
} from "../../eval/experiment.ts";
import { mergeShards } from "../../eval/merge.ts";
import { advance, type Halt } from "../../eval/pipeline.ts";
import { counted } from "../../eval/report/figures.ts";
import { gaps } from "../../eval/report/opening.ts";
import { HTML_REPORT, jsonReport, writeReports } from "../../eval/report/write.ts";
import { shortfalls, type Thresholds } from "../../eval/threshold.ts";
import type { Machine } from "../../machine.ts";
import { output, print, printJson, printPainted } from "../output.ts";
import { plain, progressLine, summary, vacancyAnnouncer } from "./terminal.ts";

interface ReportOptions extends Thresholds {
  readonly json?: boolean;
}

interface WorkOptions extends ReportOptions, Caps {
  readonly jobs: number;
  readonly batchSize: number;
  readonly retryFailed?: boolean;
  readonly giveUp?: boolean;
  readonly desk?: string;
}

interface RunOptions extends WorkOptions, Pick<Manifest, "runs" | "shard" | "only" | "seed"> {
  readonly skill: string;
  readonly runner: string;
  readonly out: string;
  readonly timeout: number;
  readonly command?: string;
  readonly model?: string;
  readonly maxSummary?: number;
  readonly arm?: readonly [name: string, dir: string][];
  readonly compare?: true | string;
  readonly judge?: string;
  readonly judgeCommand?: string;
  readonly judgeModel?: string;
  readonly env?: string[];
}

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const RESUME =
  "Run the same command again, or `plankeep eval resume`, to go on. No finished run is repeated.";

function checked(choice: RunnerChoice, flag: string): RunnerChoice {
  if ((choice.id === "command") === Boolean(choice.command)) return choice;
  const fault = choice.command
    ? `${flag} does not apply to ${choice.id}.`
    : `The command runner needs ${flag}.`;
  throw new PlankeepError("usage", fault, `Give ${flag} with the runner \`command\`, and with no other.`);
}

function runnersOf(options: RunOptions): Pick<Manifest, "runner" | "judge"> {
  const { command, model, maxSummary, desk } = options;
  const runner = checked({ id: options.runner, command, model, maxSummary }, "--command");
  const relayed = runner.id === "relay";
  if (!relayed && (maxSummary || desk))
    throw new PlankeepError(
      "usage",
      `--desk and --max-summary do not apply to ${runner.id}.`,
      "Use --runner relay.",
    );
  // A judge needs no host, so whoever answers the relay can be handed its questions.
  const id = options.judge ?? (options.judgeCommand ? "command" : relayed ? "handoff" : runner.id);
  const inherited = id === runner.id ? runner : undefined;
  const judge = {
    id,
    command: options.judgeCommand ?? inherited?.command,
    model: options.judgeModel ?? inherited?.model,
  };
  return { runner, judge: checked(judge, "--judge-command") };
}

export async function run(machine: Machine, suite: string, options: RunOptions): Promise<void> {
  const path = (given: string) => resolve(machine.cwd, given);
  const { runs, shard, only, seed, compare, arm = [] } = options;
  const manifest = designExperiment(machine, {
    ...runnersOf(options),
    runs,
    shard,
    only,
    seed,
    suiteFile: path(suite),
    skillDir: path(options.skill),
    moreArms: Object.fromEntries(
      arm.map(([name, given]) => {
        const dir = given.replace(/^files:/, "");
        return [name, { dir: path(dir), files: dir !== given }];
      }),
    ),
    compare: compare === true ? true : (compare?.split(",") ?? []),
    passEnv: options.env ?? [],
    timeoutSeconds: options.timeout,
  });
  const experiment = startExperiment(path(options.out), manifest);
  for (const warning of manifest.warnings ?? []) process.stderr.write(`Warning: ${plain(warning)}\n`);
  await work(machine, experiment, options);
}

export async function resume(machine: Machine, dir: string, options: WorkOptions): Promise<void> {
  await work(machine, openExperiment(resolve(machine.cwd, dir)), options);
}

export function merge(machine: Machine, dirs: string[], options: ReportOptions & { out: string }): void {
  const shards = dirs.map((dir) => resolve(machine.cwd, dir));
  conclude(machine, mergeShards(shards, resolve(machine.cwd, options.out)), options);
}

export function report(machine: Machine, dir: string, options: ReportOptions): void {
  conclude(machine, openExperiment(resolve(machine.cwd, dir)), options);
}

async function work(machine: Machine, experiment: Experiment, options: WorkOptions): Promise<void> {
  const interruption = new AbortController();
  const interrupt = () => interruption.abort(new PlankeepError("interrupted", "Interrupted.", RESUME));
  for (const signal of STOP_SIGNALS) process.once(signal, interrupt);
  try {
    const halt = await advance(machine, experiment, {
      ...options,
      retryFailed: options.retryFailed ?? false,
      giveUp: options.giveUp ?? false,
      signal: interruption.signal,
      onProgress: (progress) => process.stderr.write(progressLine(progress)),
      onVacancy: vacancyAnnouncer(),
    });
    if (halt.prompts.length > 0) handOver(experiment, halt, options);
    else conclude(machine, experiment, options, halt.stopped);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  }
}

function handOver(
  experiment: Experiment,
  { prompts }: Halt,
  { json, threshold, minGain }: ReportOptions,
): void {
  writeReports(experiment);
  if (json) printJson({ format: FORMAT, prompts });
  else print(prompts.join("\n"));
  process.stderr.write(
    `Waiting for ${counted(prompts.length, "prompt")}. Have a fresh agent read and carry out each file, then run:\n` +
      `  plankeep eval resume "${experiment.dir}"\n`,
  );
  // A gate must not pass on results that are not in yet.
  if (threshold !== undefined || minGain !== undefined) process.exitCode = 1;
}

function conclude(machine: Machine, experiment: Experiment, options: ReportOptions, stopped?: string): void {
  const analysis = writeReports(experiment);
  const page = join(experiment.dir, HTML_REPORT);
  if (options.json) printJson(jsonReport(analysis));
  else printPainted([summary(analysis, page, output(machine.env))]);

  if (stopped) throw new PlankeepError("over-budget", stopped, `Raise or drop the cap. ${RESUME}`);
  const missing = gaps(analysis);
  if (missing.length > 0) throw new PlankeepError("incomplete", missing.join(" "), RESUME);
  if (everyRunFailed(analysis)) {
    throw new PlankeepError("all-failed", "Every run failed.", "Correct the cause, then add --retry-failed.");
  }
  const unmet = shortfalls(analysis, options);
  if (unmet.length > 0)
    throw new PlankeepError("below-threshold", unmet.join(" "), `The evidence is in ${page}.`);
}

function everyRunFailed({ arms }: Analysis): boolean {
  return arms.some(({ runs }) => runs > 0) && arms.every(({ runs, failedRuns }) => runs === failedRuns);
}
