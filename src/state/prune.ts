import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Machine } from "../machine.ts";
import { PLAN_FILES } from "../plan/files/project.ts";
import { HOUR } from "../trust/at-work.ts";
import type { Sighting } from "../trust/sighting.ts";
import { readRecord, type Shelf, stateDir, writeRecord } from "./store.ts";

const DAY = 24 * HOUR;
const KEPT_FOR = 30 * DAY;

/** Once a day, drops what has lain unused for 30 days. A plan's records stay as long as the plan does. */
export function pruneDaily(machine: Machine): void {
  const now = machine.now();
  const lastRun = join(stateDir(machine, "conversations"), "pruned");
  if (now - (readRecord<{ at: number }>(lastRun)?.at ?? 0) < DAY) return;
  writeRecord(lastRun, { at: now });

  const unused = (shelf: Shelf) =>
    entriesOf(stateDir(machine, shelf)).filter((path) => now - lastUse(path) > KEPT_FOR);
  const stale = [...unused("conversations"), ...unused("at-work"), ...unused("plans").filter(isPlanGone)];
  for (const path of stale) rmSync(path, { recursive: true, force: true });
}

function entriesOf(dir: string): string[] {
  return existsSync(dir) ? readdirSync(dir).map((name) => join(dir, name)) : [];
}

function lastUse(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isDirectory() ? Math.max(0, ...entriesOf(path).map(lastUse)) : (stats?.mtimeMs ?? 0);
}

function isPlanGone(records: string): boolean {
  const dir = readRecord<Sighting>(join(records, "sighting"))?.dir;
  return dir !== undefined && !PLAN_FILES.some((name) => existsSync(join(dir, name)));
}
