/** A plan as hooks last saw it. While its files' stamps match, nothing needs to be read or parsed. */
import type { Stats } from "node:fs";
import { sep } from "node:path";
import type { Machine } from "../machine.ts";
import { FINDINGS_FILE, type Place, PROGRESS_FILE, SEAL_FILE } from "../plan/files/project.ts";
import { latestPossibleChange, stampOf, statsOf } from "../state/disk.ts";
import { readRecord, recordFile, writeRecord } from "../state/records.ts";

export const JOURNALS = [FINDINGS_FILE, PROGRESS_FILE] as const;

export type Stamps = Readonly<Record<"plan" | "side" | "seal" | (typeof JOURNALS)[number], string>>;

export interface Seen {
  readonly subject: string;
  readonly stamps: Stamps;
  /** When the files were read. */
  readonly at: number;
  /** A hash of the plan's text, marks aside. Absent when there is no plan file. */
  readonly revision?: string;
  readonly finished: boolean;
  /** How many entries are held, and how the labels stood then, since an approval changes no file. */
  readonly held: number;
  readonly labels?: string;
  /** One of them is of a kind and in a place that hooks would recite. */
  readonly recitableHeld?: boolean;
  /** Held entries are still waiting for their marks. */
  readonly owesMarks?: boolean;
  readonly heldJournals: readonly string[];
  /** The last goal that was trusted, and the key of the present one. */
  readonly trustedGoal?: string;
  readonly goalKey?: string;
  /** The keys of the checks that are in force. */
  readonly checks: readonly string[];
}

export interface Glance {
  readonly stamps: Stamps;
  /** When each last changed, at the latest, by the file system's clock. */
  readonly changedAt: Readonly<Record<keyof Stamps, number>>;
}

/** Reads none of the files, so it costs the same at any size. */
export function glanceAt({ file, sideFile, dir }: Place): Glance {
  const stats = Object.entries({
    plan: statsOf(file),
    side: sideFile === undefined ? undefined : statsOf(sideFile),
    seal: statsOf(dir + sep + SEAL_FILE),
    ...Object.fromEntries(JOURNALS.map((name) => [name, statsOf(dir + sep + name)])),
  });
  const each = <T>(measure: (stats?: Stats) => T) =>
    Object.fromEntries(stats.map(([name, found]) => [name, measure(found)])) as Record<keyof Stamps, T>;
  return { stamps: each(stampOf), changedAt: each(latestPossibleChange) };
}

/** A write in the same tick of the file system's clock can leave the stamps as they were, so that tick must be over. */
export function isCurrent(seen: Seen, { stamps, changedAt }: Glance): boolean {
  return (Object.keys(stamps) as (keyof Stamps)[]).every(
    (name) => seen.stamps[name] === stamps[name] && changedAt[name] < seen.at,
  );
}

export function lastSeen(machine: Machine, place: Place): Seen | undefined {
  const seen = readRecord<Seen>(recordFile(machine, "seen", place.file));
  return seen?.stamps && seen.heldJournals && seen.checks ? seen : undefined;
}

export function recordSeen(machine: Machine, place: Place, seen: Seen): void {
  writeRecord(recordFile(machine, "seen", place.file), seen);
}
