/** Every byte that a command or the library puts into a plan's files passes through one of these two functions. */
import { mkdirSync } from "node:fs";
import type { Machine } from "../machine.ts";
import { isOurs, type Place } from "../plan/files/project.ts";
import { rewriteFile, writableFile, writing } from "../plan/files/save.ts";
import type { JournalFile } from "../plan/journal/read.ts";
import { appendLines } from "../plan/journal/write.ts";

/**
 * Replaces or creates `place.file` or `place.sideFile`, all or nothing. `change` is given the file's bytes, or
 * `undefined` if it is absent, and may run more than once. The result has the bytes that were saved.
 */
export function writePlanFile<T extends { readonly bytes: Buffer }>(
  _machine: Machine,
  place: Place,
  file: string,
  change: (found: Buffer | undefined) => T,
): T {
  return rewriteFile(pathToWrite(place, file), (found) => {
    const changed = change(found);
    // The lock is held: this is the last say on what is saved.
    return { ...changed, bytes: changed.bytes };
  });
}

/** Adds whole lines to the findings or the log. With none, it only makes sure that the file is there. */
export function appendToJournal(_machine: Machine, place: Place, name: JournalFile, lines: string): void {
  appendLines(pathToWrite(place, name), name, () => {
    // The lock is held: this is the last say on what is added.
    return lines;
  });
}

/** The folder for our notes on another tool's plan is made when it is first needed. */
export function pathToWrite(place: Place, name: string): string {
  const path = writableFile(place, name);
  if (!isOurs(place) && name !== place.file)
    writing(place.dir, () => mkdirSync(place.dir, { recursive: true }));
  return path;
}
