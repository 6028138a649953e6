/** Reads `findings.md` and `progress.md`, which have no size limit, from the end. */
import { closeSync, constants, fstatSync, openSync } from "node:fs";
import { ifPresent, PlankeepError } from "../../error.ts";
import { type Encoding, encodingOf } from "../../markdown/splice.ts";
import { FINDINGS_FILE, type Place, PROGRESS_FILE } from "../files/project.ts";
import { fileInProject, readAt } from "../files/read.ts";
import { entriesIn, type JournalEntry } from "./entries.ts";

export type { JournalEntry };

export type JournalFile = typeof FINDINGS_FILE | typeof PROGRESS_FILE;

export interface Latest {
  /** Oldest first. */
  readonly entries: JournalEntry[];
  /** Whether the file has older ones. */
  readonly more: boolean;
}

const FIRST_READ_BYTES = 8 * 1024;
const MOST_READ_BYTES = 2 * 1024 * 1024;

export function latestFindings(place: Place, count: number): Latest {
  return latest(place, FINDINGS_FILE, count);
}

export function latestProgress(place: Place, count: number): Latest {
  return latest(place, PROGRESS_FILE, count);
}

/** Calls `read` with the open file, unless the plan has no such file. */
export function withJournal<T>(
  place: Place,
  name: JournalFile,
  read: (fd: number, size: number) => T,
): T | undefined {
  const file = ifPresent(() => fileInProject(place, name));
  if (!file) return undefined;
  const fd = openSync(file, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  try {
    const stats = fstatSync(fd);
    if (stats.isFile()) return read(fd, stats.size);
    throw new PlankeepError("not-a-file", `${file} is not a regular file.`, "Move it out of the way.");
  } finally {
    closeSync(fd);
  }
}

/** The encoding, which the start of a file tells, and the text of its last bytes. */
export function readEnds(fd: number, size: number, tailBytes: number): { encoding: Encoding; tail: string } {
  const encoding = encodingOf(readAt(fd, 0, 3));
  // An even offset never splits a UTF-16 unit.
  const start = Math.max(0, size - tailBytes - (size % 2));
  return { encoding, tail: new TextDecoder(encoding).decode(readAt(fd, start, size - start)) };
}

function latest(place: Place, name: JournalFile, count: number): Latest {
  const read = (fd: number, size: number): Latest => {
    for (let bytes = FIRST_READ_BYTES; ; bytes *= 4) {
      const isCut = size > bytes;
      const entries = entriesIn(readEnds(fd, size, bytes).tail, isCut);
      // The first entry of a cut text may be a fragment, which is still better than nothing.
      if (!isCut || entries.length > count || bytes >= MOST_READ_BYTES) {
        return {
          entries: entries.slice(Math.max(0, entries.length - count)),
          more: isCut || entries.length > count,
        };
      }
    }
  };
  return withJournal(place, name, read) ?? { entries: [], more: false };
}
