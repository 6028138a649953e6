/** Private state is small JSON files, readable by their user only. Hooks share them without locks. */
import { existsSync, readdirSync } from "node:fs";
import { sep } from "node:path";
import { keyOf } from "../key.ts";
import { type Machine, stateDir } from "../machine.ts";
import { appendLine, createOnce, overwrite, readLines, remove, replace } from "./disk.ts";

const FORMAT = 2;

/** Every kind of record, and the shelf that it lies on, in a folder for each owner. */
export const SHELF_OF = {
  /** A log of a conversation's start, and of what exposed it. */
  exposure: "conversations",
  /** Its plan, and how far its turn has come. */
  conversation: "conversations",
  /** What it, or one of its subagents, has been told and has done. */
  context: "conversations",
  /** What a plan's ids meant when it last saw them. */
  positions: "conversations",
  /** The plankeep commands in a running call, where the agent's shell does not say whose they are. */
  claim: "conversations",
  /** What the user typed, in a conversation or for a plan, and a plan that they accepted. */
  words: "words",
  /** A plan's last digest. It may quote those words, and goes with them. */
  digest: "words",
  /** A conversation that may be writing in a project: an exposed one, or a clean one with the text of its calls. */
  work: "at-work",
  /** A log of labels: a repository's for its entries, and the machine's for files. */
  labels: "labels",
  /** A plan as hooks last saw it. */
  seen: "plans",
  /** What one conversation leaves for the next in a project. */
  project: "projects",
  /** What `list` last read of a project's plans. */
  listing: "projects",
} as const;

export type Kind = keyof typeof SHELF_OF;

/** Paths are put together by hand, because `path.join` would be a good part of a hook's work. */
export function shelfDir(machine: Machine, kind: Kind): string {
  return stateDir(machine) + sep + SHELF_OF[kind];
}

export function ownerDir(machine: Machine, kind: Kind, owner: string): string {
  return shelfDir(machine, kind) + sep + keyOf(owner);
}

/** `part` tells apart an owner's several records of one kind. */
export function recordFile(machine: Machine, kind: Kind, owner: string, part?: string): string {
  return `${ownerDir(machine, kind, owner)}${sep}${kind}${part ? `-${keyOf(part)}` : ""}`;
}

export function filesIn(dir: string): string[] {
  return existsSync(dir) ? readdirSync(dir).map((name) => dir + sep + name) : [];
}

/** A record that is missing, damaged or in another format reads as absent. Callers treat that as unsafe. */
export function readRecord<T extends object>(file: string, format = FORMAT): T | undefined {
  const [first] = readLines(file);
  return first === undefined ? undefined : parse<T>(first, format);
}

/** A log's records, oldest first, with `undefined` for each that is damaged. */
export function readLog<T extends object>(file: string): (T | undefined)[] {
  return readLines(file).map((line) => parse<T>(line, FORMAT));
}

export function appendToLog<T extends object>(file: string, record: T): void {
  appendLine(file, serialize(record));
}

export function replaceLog<T extends object>(file: string, records: readonly T[]): void {
  replace(file, records.map((record) => `${serialize(record)}\n`).join(""));
}

export function writeRecord<T extends object>(file: string, record: T): void {
  overwrite(file, `${serialize(record)}\n`);
}

/** Creates a record unless it exists. Of several processes that try at once, one gets `true`. */
export function claimRecord<T extends object>(file: string, record: T): boolean {
  return createOnce(file, serialize(record));
}

/** What a conversation's host, or a failing hook, has to remember besides. */
export function conversationFile(machine: Machine, conversation: string, name: string): string {
  return recordFile(machine, "conversation", conversation, name);
}

export { remove as removeRecord };

function serialize(record: object): string {
  return JSON.stringify({ ...record, format: FORMAT });
}

function parse<T>(line: string, expected: number): T | undefined {
  try {
    const { format, ...record } = JSON.parse(line);
    return format === expected ? record : undefined;
  } catch {
    return undefined;
  }
}
