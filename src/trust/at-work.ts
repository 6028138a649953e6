import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { keyOf } from "../key.ts";
import type { Machine } from "../machine.ts";
import { readRecord, removeRecord, stateDir, writeRecord } from "../state/store.ts";
import type { Cause } from "./standing.ts";

export const HOUR = 60 * 60 * 1000;

/** The span in which a conversation that is not clean may be writing in a project. */
export interface Shift {
  readonly root?: string;
  readonly cause: Cause;
  /** An hour after its latest event. A checked stop ends it sooner. */
  readonly until: number;
  /** Whether it made any call that can write a file. */
  readonly mayHaveWritten: boolean;
  /** Work left in the background keeps the shift open past a stop, until this time. */
  readonly busyUntil: number;
}

export type RecordedShift = Shift & { readonly file: string };

export function shiftOf(machine: Machine, conversation: string, root: string): RecordedShift | undefined {
  return readShift(shiftFile(machine, conversation, root));
}

export function recordShift(machine: Machine, conversation: string, shift: Shift & { root: string }): void {
  writeRecord(shiftFile(machine, conversation, shift.root), shift);
}

export function endShift({ file }: RecordedShift): void {
  removeRecord(file);
}

export function shiftsIn(machine: Machine, root: string): RecordedShift[] {
  const prefix = `${keyOf(root)}-`;
  return shiftsNamed(machine, (name) => name.startsWith(prefix));
}

export function shiftsBy(machine: Machine, conversation: string): RecordedShift[] {
  const suffix = `-${keyOf(conversation)}`;
  return shiftsNamed(machine, (name) => name.endsWith(suffix));
}

function shiftFile(machine: Machine, conversation: string, root: string): string {
  return join(stateDir(machine, "at-work"), `${keyOf(root)}-${keyOf(conversation)}`);
}

function shiftsNamed(machine: Machine, matches: (name: string) => boolean): RecordedShift[] {
  const dir = stateDir(machine, "at-work");
  const names = existsSync(dir) ? readdirSync(dir).filter(matches) : [];
  return names.flatMap((name) => readShift(join(dir, name)) ?? []);
}

/** The file's presence is the fact. If its content is damaged, the worst is assumed. */
function readShift(file: string): RecordedShift | undefined {
  const shift = readRecord<Shift>(file);
  if (typeof shift?.until === "number" && shift.cause) return { ...shift, file };
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const until = stats.mtimeMs + HOUR;
  return { file, cause: { kind: "unknown" }, until, mayHaveWritten: true, busyUntil: until };
}
