/** Every byte that a command or the library puts into a plan's files passes through one of the first two functions. */
import type { Machine } from "../machine.ts";
import { teachGitToMerge } from "../plan/files/merging.ts";
import { type Place, PROGRESS_FILE } from "../plan/files/project.ts";
import { headOf, repositoryAround } from "../plan/files/repository.ts";
import { pathToWrite, rewriteFile } from "../plan/files/save.ts";
import type { JournalFile } from "../plan/journal/read.ts";
import { appendLines, journalLine } from "../plan/journal/write.ts";
import { withoutSecrets } from "../secrets.ts";
import { MARK } from "../trust/documents.ts";
import { hasMark, withJournalMark, withMarks } from "../trust/marks.ts";

/**
 * Replaces or creates `place.file` or `place.sideFile`, all or nothing. `change` is given the file's bytes, or
 * `undefined` if it is absent, and may run more than once. The result has the bytes that were saved.
 */
export function writePlanFile<T extends { readonly bytes: Buffer }>(
  machine: Machine,
  place: Place,
  file: string,
  change: (found: Buffer | undefined) => T,
): T {
  return rewriteFile(prepared(machine, place, file), (found) => {
    const changed = change(found);
    return changed.bytes === found
      ? changed
      : { ...changed, bytes: withMarks(machine, place, file, changed.bytes) };
  });
}

/** Adds whole lines to the findings or the log. With none, it only makes sure that the file is there. */
export function appendToJournal(machine: Machine, place: Place, name: JournalFile, lines: string): void {
  appendLines(prepared(machine, place, name), name, () => withJournalMark(machine, place, name, lines));
}

/** Logs what happened, with the time, the branch and the commit. Gives the line. */
export function appendToLog(
  machine: Machine,
  place: Place,
  text: string,
  { source, quotesHeld }: { readonly source?: string; readonly quotesHeld?: boolean } = {},
): string {
  const repository = repositoryAround(place.root);
  const line = journalLine(machine.now(), withoutSecrets(text), source, repository && headOf(repository));
  const owesMark = quotesHeld && !hasMark(place, PROGRESS_FILE);
  appendToJournal(machine, place, PROGRESS_FILE, owesMark ? `${line}${MARK}\n` : line);
  return line;
}

function prepared(machine: Machine, place: Place, name: string): string {
  const repository = repositoryAround(place.root);
  if (repository) teachGitToMerge(machine, place, repository);
  return pathToWrite(place, name);
}
