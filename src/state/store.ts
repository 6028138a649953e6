import {
  closeSync,
  constants,
  existsSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, sep } from "node:path";
import { bestEffort, errorCode, ifPresent } from "../error.ts";
import { keyOf } from "../key.ts";
import { type Machine, xdgDir } from "../machine.ts";
import type { Place } from "../plan/files/project.ts";

/** Private state is small JSON records, readable by their user only. Hooks share them without locks. */
const FORMAT = 1;
const FILE_MODE = 0o600;
const SLOT_BYTES = 1024;

export type Shelf = "conversations" | "plans" | "at-work";

/** Paths are put together by hand, because `path.join` would be a good part of a hook's work. */
export function stateDir(machine: Machine, shelf: Shelf): string {
  return [xdgDir(machine, "STATE"), "plankeep", shelf].join(sep);
}

export function conversationFile(machine: Machine, conversation: string, name: string): string {
  return [stateDir(machine, "conversations"), keyOf(conversation), name].join(sep);
}

export function planFile(machine: Machine, place: Place, name: string): string {
  return [stateDir(machine, "plans"), keyOf(place.dir), name].join(sep);
}

/** A record that is missing, damaged or in another format reads as absent. Callers treat that as unsafe. */
export function readRecord<T extends object>(file: string): T | undefined {
  const record = bestEffort(() => JSON.parse(readFileSync(file, "utf8")));
  return record?.format === FORMAT ? record : undefined;
}

/**
 * Overwrites a small record in place. That costs a tenth of a rename and needs no free disk space.
 * Padding keeps the length steady, so that a reader never meets the tail of the previous record.
 */
export function writeRecord<T extends object>(file: string, record: T): void {
  const bytes = Buffer.from(serialize(record).padEnd(SLOT_BYTES));
  const fd = inFolder(file, () => openSync(file, constants.O_WRONLY | constants.O_CREAT, FILE_MODE));
  try {
    writeFileSync(fd, bytes);
    ftruncateSync(fd, bytes.length);
  } finally {
    closeSync(fd);
  }
}

/** Writes a record whose loss would only make a hook more careful, so the host need not wait for it. */
export function writeRecordSoon<T extends object>(machine: Machine, file: string, record: T): void {
  if (machine.later) machine.later(() => writeRecord(file, record));
  else writeRecord(file, record);
}

/** Replaces a record of any size, all or nothing. */
export function replaceRecord<T extends object>(file: string, record: T): void {
  const draft = `${file}.${process.pid}.tmp`;
  inFolder(file, () => writeFileSync(draft, serialize(record), { mode: FILE_MODE }));
  renameSync(draft, file);
}

/** Creates a record unless it exists. Of several processes that try at once, one gets `true`. */
export function claimRecord<T extends object>(file: string, record: T): boolean {
  if (existsSync(file)) return false;
  try {
    inFolder(file, () => writeFileSync(file, serialize(record), { mode: FILE_MODE, flag: "wx" }));
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    throw error;
  }
}

export function removeRecord(file: string): void {
  if (existsSync(file)) ifPresent(() => unlinkSync(file));
}

function serialize(record: object): string {
  return JSON.stringify({ ...record, format: FORMAT });
}

function inFolder<T>(file: string, create: () => T): T {
  try {
    return create();
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    return create();
  }
}
