import type { Machine } from "../machine.ts";
import { PROGRESS_FILE } from "../plan/files/project.ts";
import { type JournalEntry, latestProgress } from "../plan/journal/read.ts";
import { DATA_NOTICE } from "../recite/resume.ts";
import type { PlanOptions } from "./report.ts";
import { isJournalShown } from "./shown.ts";
import { targetPlace } from "./target.ts";

export interface LogInput extends PlanOptions {
  readonly limit?: number;
}

export interface Log {
  readonly notice: string;
  /** Oldest first. */
  readonly entries: readonly JournalEntry[];
  /** Whether there are older ones. */
  readonly more: boolean;
  /** Whether the log is held, and the caller may not see it. */
  readonly held: boolean;
}

/** A merge puts one branch's entries after the other's, so more are read than are shown. */
const READ_AHEAD = 200;

export async function log(machine: Machine, { plan, limit = 20 }: LogInput): Promise<Log> {
  const place = await targetPlace(machine, plan, "read");
  const { entries, more } = latestProgress(place, limit + READ_AHEAD);
  if (!isJournalShown(machine, place, PROGRESS_FILE))
    return { notice: DATA_NOTICE, entries: [], more: false, held: true };
  return {
    notice: DATA_NOTICE,
    entries: byTime(entries).slice(-limit),
    more: more || entries.length > limit,
    held: false,
  };
}

/** An entry that was written by hand has no time, and stays after the one that it follows. */
function byTime(entries: readonly JournalEntry[]): JournalEntry[] {
  let time = "";
  const timed = entries.map((entry) => {
    time = entry.at ?? time;
    return { entry, time };
  });
  return timed.sort((a, b) => Number(a.time > b.time) - Number(a.time < b.time)).map(({ entry }) => entry);
}
