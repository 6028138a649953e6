/** Who may be writing in a project just now. */
import { statSync } from "node:fs";
import type { Machine } from "../machine.ts";
import { releasedWork } from "../state/migrations.ts";
import { HOUR } from "../state/prune.ts";
import {
  appendToLog,
  filesIn,
  ownerDir,
  readLog,
  readRecord,
  recordFile,
  removeRecord,
  writeRecord,
} from "../state/records.ts";
import type { Cause } from "./exposure.ts";

/** An exposed conversation's turn in a project. */
export interface Work {
  readonly conversation?: string;
  readonly cause: Cause;
  /** When it counts as over, should no stop come. */
  readonly until: number;
  /** It has made a call that can write a file. */
  readonly mayWrite: boolean;
}

const CARRIED = ".carried";

export function workIn(machine: Machine, root: string): (Work & { readonly file: string })[] {
  const files = filesIn(ownerDir(machine, "work", root)).filter((file) => !file.endsWith(CARRIED));
  return [...files.flatMap((file) => readWork(file) ?? []), ...releasedWork(machine, root)];
}

export function workOf(machine: Machine, conversation: string, root: string): Work | undefined {
  return readWork(recordFile(machine, "work", root, conversation));
}

export function recordWork(machine: Machine, conversation: string, root: string, work: Work): void {
  writeRecord(recordFile(machine, "work", root, conversation), { ...work, conversation });
}

export function endWork(machine: Machine, conversation: string, root: string): void {
  removeRecord(recordFile(machine, "work", root, conversation));
}

/** Notes text that a clean conversation's call is about to put in a plan. */
export function carry(machine: Machine, conversation: string, root: string, text: string): void {
  appendToLog(recordFile(machine, "work", root, conversation) + CARRIED, { text });
}

export function dropCarried(machine: Machine, conversation: string, root: string): void {
  removeRecord(recordFile(machine, "work", root, conversation) + CARRIED);
}

export function carriedIn(machine: Machine, root: string): string[] {
  return filesIn(ownerDir(machine, "work", root))
    .filter((file) => file.endsWith(CARRIED))
    .flatMap((file) => readLog<{ text: string }>(file).flatMap((record) => record?.text ?? []));
}

/** The file's presence is the fact. If its content is damaged, the worst is assumed. */
function readWork(file: string): (Work & { file: string }) | undefined {
  const work = readRecord<Work>(file);
  if (typeof work?.until === "number" && work.cause) return { ...work, file };
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats && { file, cause: { kind: "unknown" }, until: stats.mtimeMs + HOUR, mayWrite: true };
}
