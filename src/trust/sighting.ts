import { type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../error.ts";
import type { Machine } from "../machine.ts";
import { PLAN_FILES, type Place } from "../plan/files/project.ts";
import { planFile, readRecord, writeRecord } from "../state/store.ts";

/** The three files at a glance. Taking stamps reads none of them, so it costs the same at any size. */
export interface Stamps {
  readonly plan: string;
  readonly findings: string;
  readonly progress: string;
}

export interface Glance {
  readonly stamps: Stamps;
  /** When the latest of the files changed and when the first appeared, both by the file system's clock. */
  readonly changedAt: number;
  readonly bornAt: number;
}

/** A plan as hooks last saw it. While the stamps match, nothing needs to be read or parsed. */
export interface Sighting {
  readonly dir: string;
  readonly stamps: Stamps;
  /** A hash of the plan's text. Absent when the plan file is missing or cannot be read. */
  readonly revision?: string;
  /** When the files were read. */
  readonly at: number;
  readonly finished: boolean;
  readonly blocked: number;
}

const FILE = "sighting";

/** `undefined` when none of the three files is there. */
export function glanceAt({ dir }: Place): Glance | undefined {
  // A link loop or a folder that we may not enter holds no text that a hook could repeat.
  const files = PLAN_FILES.map((name) =>
    bestEffort(() => statSync(join(dir, name), { throwIfNoEntry: false })),
  );
  const present = files.filter((stats) => stats !== undefined);
  if (present.length === 0) return undefined;
  const [plan = "", findings = "", progress = ""] = files.map(stampOf);
  return {
    stamps: { plan, findings, progress },
    changedAt: Math.max(...present.map(latestPossibleChange)),
    bornAt: Math.min(...present.map((stats) => stats.birthtimeMs)),
  };
}

/** A write in the same tick of the file system's clock can leave the stamps as they were, so that tick must be over. */
export function isCurrent({ stamps, at }: Sighting, glance: Glance | undefined): boolean {
  const { plan, findings, progress } = glance?.stamps ?? {};
  const isSame = stamps.plan === plan && stamps.findings === findings && stamps.progress === progress;
  return isSame && glance !== undefined && glance.changedAt < at;
}

export function lastSighting(machine: Machine, place: Place): Sighting | undefined {
  const sighting = readRecord<Sighting>(planFile(machine, place, FILE));
  return sighting?.stamps ? sighting : undefined;
}

export function recordSighting(machine: Machine, place: Place, sighting: Sighting): void {
  writeRecord(planFile(machine, place, FILE), sighting);
}

function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : "";
}

/** File times trail the clock by up to a kernel tick, or by two seconds where they count whole seconds. */
function latestPossibleChange({ ctimeMs }: Stats): number {
  return ctimeMs + (ctimeMs % 1000 === 0 ? 2000 : 10);
}
