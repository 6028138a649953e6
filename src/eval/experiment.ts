// What is being measured, and where each result lies. The folders follow skill-creator's layout.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFileSync } from "atomically";
import { errorMessage, ifPresent, PlankeepError } from "../error.ts";
import { BASELINE, SUBJECT, type Suite, type Task } from "./suite.ts";

export const FORMAT = 1;
export const MANIFEST = "experiment.json";

export interface Arm {
  readonly name: string;
  readonly skill?: { readonly dir: string; readonly name: string; readonly omitSections: readonly string[] };
  /** `skills` are the names of those that it brings. */
  readonly plugin?: { readonly dir: string; readonly skills: readonly string[] };
  readonly folders: readonly string[];
}

export interface RunnerChoice {
  /** A host's id, `relay`, `command` or `handoff`. */
  readonly id: string;
  readonly command?: string;
  readonly model?: string;
  /** Under `relay`, the most characters that a summary may have. */
  readonly maxSummary?: number;
}

export interface Manifest {
  /** A hash of everything that shapes a run, and of no path, so that shards on other machines agree. */
  readonly fingerprint: string;
  readonly startedAt: string;
  readonly skillName: string;
  readonly suiteDir: string;
  readonly suite: Suite;
  /** The subject first, then the baseline. */
  readonly arms: readonly Arm[];
  readonly runs: number;
  readonly shard?: { readonly index: number; readonly count: number };
  /** The names of tasks and arms to which the work is limited. Naming none of a kind leaves all of that kind. */
  readonly only?: readonly string[];
  readonly seed: number;
  readonly runner: RunnerChoice;
  readonly judge: RunnerChoice;
  /** The arms to set against the subject in blind comparisons. */
  readonly compare: readonly string[];
  /** Names of further variables that agents are given. */
  readonly passEnv: readonly string[];
  readonly timeoutSeconds: number;
  /** What was left out of the suite, or withheld from an arm. */
  readonly warnings?: readonly string[];
}

export interface Experiment extends Manifest {
  readonly dir: string;
}

/** One run of one task in one arm. */
export interface Cell {
  readonly task: Task;
  readonly arm: Arm;
  readonly run: number;
}

/** A shard takes all the arms of a task's run together, so that it can compare them by itself. */
export function cellsOf({ suite, arms, runs, shard, only = [] }: Manifest): Cell[] {
  const chosen = <Named extends { name: string }>(all: readonly Named[]) =>
    all.some(({ name }) => only.includes(name)) ? all.filter(({ name }) => only.includes(name)) : all;
  return Array.from({ length: runs }, (_, index) => suite.evals.map((task) => ({ task, run: index + 1 })))
    .flat()
    .filter((_, index) => !shard || index % shard.count === shard.index - 1)
    .filter(({ task }) => chosen(suite.evals).includes(task))
    .flatMap((round) => chosen(arms).map((arm) => ({ ...round, arm })));
}

export function taskFolder({ id, name }: Task): string {
  const slug = name.toLowerCase().match(/[a-z0-9]+/g) ?? ["task"];
  return `eval-${id}-${slug.join("-").slice(0, 40)}`;
}

/** skill-creator subtracts the first two folders in alphabetical order, so further arms must sort last. */
export function armFolder({ name }: Arm): string {
  return name === SUBJECT || name === BASELINE ? name : `x_${name}`;
}

export function cellKey({ task, arm, run }: Cell): string {
  return `${taskFolder(task)}/${armFolder(arm)}/run-${run}`;
}

export function cellPath({ dir }: Experiment, cell: Cell, ...names: string[]): string {
  return join(dir, cellKey(cell), ...names);
}

export function cellLabel({ task, arm, run }: Cell): string {
  return `${task.name}, ${arm.name}, run ${run}`;
}

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** A number in [0, 1) that depends only on the seed and the key, and so is the same in every shard. */
export function draw(seed: number, key: string): number {
  return Number.parseInt(sha256(`${seed} ${key}`).slice(0, 12), 16) / 16 ** 12;
}

export const toJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** A record appears whole or not at all, so its presence means that its work is finished. */
export function writeRecord(file: string, record: object): void {
  writeFileSync(file, toJson({ format: FORMAT, ...record }));
}

export function readRecord<Shape>(file: string): Shape | undefined {
  const text = ifPresent(() => readFileSync(file, "utf8"));
  if (text === undefined) return undefined;
  try {
    const { format, ...record } = JSON.parse(text);
    if (format !== FORMAT) throw new Error(`its format is ${format}, and this version reads ${FORMAT}`);
    return record;
  } catch (cause) {
    const fix = "Delete it to have that work done again, or use the plankeep that wrote it.";
    throw new PlankeepError("bad-record", `${file} cannot be read: ${errorMessage(cause)}.`, fix, { cause });
  }
}

export function openExperiment(dir: string): Experiment {
  const manifest = readRecord<Manifest>(join(dir, MANIFEST));
  if (manifest) return { ...manifest, dir };
  throw new PlankeepError(
    "no-experiment",
    `${dir} holds no ${MANIFEST}.`,
    "Name the folder that was given to `plankeep eval run` as --out.",
  );
}
