// Reads back what the executor and the grader stored.
import { describeCheck, type Finding } from "./checks.ts";
import type { Turn } from "./conversation.ts";
import { type Cell, cellPath, cellsOf, type Experiment, readRecord } from "./experiment.ts";
import { type Output, readText } from "./outputs.ts";
import type { Usage } from "./runners/runner.ts";
import type { Task } from "./suite.ts";

export const RUN_FILE = "run.json";
export const GRADES_FILE = "judged.json";
export const CONVERSATION_FILE = "conversation.json";
export const OUTPUTS = "outputs";

export interface RunRecord {
  readonly reply: string;
  readonly failure?: string;
  readonly usage: Usage;
  /** Absent when the arm has no skill, or the runner cannot see calls. */
  readonly skillLoaded?: boolean;
  readonly outputs: readonly Output[];
  /** One for each check, in order. `null` where the runner could not show what the check asks about. */
  readonly findings: readonly (Finding | null)[];
}

/** A judge's stored answer to one question. */
export interface Judged<Answer> {
  readonly answer: Answer;
  readonly usage: Usage;
}

export interface Verdict extends Finding {
  /** Its position among the task's checks and expectations. */
  readonly index: number;
  readonly text: string;
  readonly group: string;
}

export interface Result extends Cell, RunRecord {
  readonly verdicts: readonly Verdict[];
  /** Whether its expectations still await a judge. Until then they have no verdict. */
  readonly ungraded: boolean;
}

/** A task's assertions: its checks, then its expectations. */
export function claimsOf({ checks, expectations }: Task): Pick<Verdict, "text" | "group">[] {
  return [
    ...checks.map((check) => ({ text: describeCheck(check), group: check.group ?? "checks" })),
    ...expectations.map((text) => ({ text, group: "model-graded" })),
  ];
}

export function resultOf(cell: Cell, record: RunRecord, grades?: readonly Finding[]): Result {
  const failed = record.failure && { passed: false, evidence: `The run failed. ${record.failure}` };
  const findings = [...record.findings, ...(grades ?? [])];
  const verdicts = claimsOf(cell.task).flatMap((claim, index) => {
    const finding = failed || findings[index];
    return finding ? [{ index, ...claim, ...finding }] : [];
  });
  return { ...cell, ...record, verdicts, ungraded: cell.task.expectations.length > 0 && !failed && !grades };
}

export function readResults(experiment: Experiment): Result[] {
  return cellsOf(experiment).flatMap((cell) => {
    const record = readRecord<RunRecord>(cellPath(experiment, cell, RUN_FILE));
    const grades = readRecord<Judged<{ verdicts: Finding[] }>>(cellPath(experiment, cell, GRADES_FILE));
    return record ? [resultOf(cell, record, grades?.answer.verdicts)] : [];
  });
}

export function readTurns(experiment: Experiment, cell: Cell): readonly Turn[] | undefined {
  return readRecord<{ turns: Turn[] }>(cellPath(experiment, cell, CONVERSATION_FILE))?.turns;
}

export function passRate(verdicts: readonly Finding[]): number | undefined {
  return verdicts.length > 0 ? verdicts.filter(({ passed }) => passed).length / verdicts.length : undefined;
}

/** The text of a file that a run wrote, or a note on why there is none to show. */
export function outputText(experiment: Experiment, cell: Cell, { path, change, kept }: Output): string {
  if (change === "deleted") return "[deleted]";
  if (!kept) return "[not kept: too large, or one of too many]";
  return readText(cellPath(experiment, cell, OUTPUTS, path)) ?? "[not text]";
}
