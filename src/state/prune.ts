import { existsSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Machine } from "../machine.ts";
import { releasedPlanDir } from "./migrations.ts";
import { filesIn, type Kind, readLog, readRecord, SHELF_OF, shelfDir, writeRecord } from "./records.ts";

export const HOUR = 60 * 60 * 1000;
export const DAY = 24 * HOUR;
const KEPT_DAYS = 30;

/** Once a day, drops what has lain unused for 30 days. A record that names its subject stays as long as that does. */
export function pruneDaily(machine: Machine): void {
  const now = machine.now();
  const lastRun = join(dirname(shelfDir(machine, "seen")), "pruned");
  if (Math.abs(now - (readRecord<{ at: number }>(lastRun)?.at ?? 0)) < DAY) return;
  writeRecord(lastRun, { at: now });
  const shelves = new Set(Object.keys(SHELF_OF).map((kind) => shelfDir(machine, kind as Kind)));
  for (const owner of [...shelves].flatMap(filesIn)) {
    const isStale = now - lastUse(owner) > KEPT_DAYS * DAY && !hasSubject(owner);
    if (isStale) rmSync(owner, { recursive: true, force: true });
  }
}

function lastUse(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isDirectory() ? Math.max(0, ...filesIn(path).map(lastUse)) : (stats?.mtimeMs ?? 0);
}

function hasSubject(owner: string): boolean {
  const records = ["seen", "labels"].flatMap((kind) => readLog<{ subject?: string }>(join(owner, kind)));
  return [releasedPlanDir(owner), ...records.map((record) => record?.subject)].some(
    (path) => path && existsSync(path),
  );
}
