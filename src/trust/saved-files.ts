/** Files that hold outside content, though they lie on this machine. Reading one exposes. */
import { existsSync } from "node:fs";
import { basename, dirname, sep } from "node:path";
import type { Machine } from "../machine.ts";
import { appendToLog, readLog, recordFile, replaceLog } from "../state/records.ts";

export interface SavedFile {
  /** A file or a folder. */
  readonly subject: string;
  /** An exposed conversation wrote it. Once it is committed, it is the workspace's like any other. */
  readonly isProse?: boolean;
}

export const PROSE = /\.(md|mdx|markdown|txt|text|rst|adoc|org)$/i;
const PAGE = /\.(md|txt|html?|json|xml)$/i;
const TIDIED_AT = 200;

export function noteSavedFiles(machine: Machine, files: readonly SavedFile[]): void {
  if (files.length === 0) return;
  const known = savedFiles(machine);
  const kept = known.length < TIDIED_AT ? known : known.filter(isThere);
  if (kept.length < known.length / 2) replaceLog(logFile(machine), kept);
  for (const file of files) appendToLog(logFile(machine), file);
}

/** `searched` are folders whose text is searched, of which a downloaded archive or image is no part. */
export async function readsSavedFile(
  machine: Machine,
  paths: readonly string[],
  searched: readonly string[],
): Promise<boolean> {
  const saved = paths.length + searched.length > 0 ? savedFiles(machine) : [];
  if (saved.length === 0) return false;
  const { mayName } = await import("../calls/globs.ts");
  const isIn = (path: string, folder: string) => (path + sep).startsWith(folder + sep);
  const isRead = ({ subject, isProse }: SavedFile) =>
    paths.some(
      (path) => isIn(path, subject) || mayName(path, subject) || (mayName(subject, path) && existsSync(path)),
    ) ||
    searched.some(
      (folder) => isIn(folder, subject) || (!isProse && PAGE.test(subject) && isIn(subject, folder)),
    );
  const read = saved.filter((file) => isRead(file) && isThere(file));
  if (read.length === 0) return false;
  const { isCommitted } = await import("./repository.ts");
  return read.some(({ subject, isProse }) => !isProse || !isCommitted(subject, machine.env));
}

/** Where a part of the path was left to the shell, its folder must do. A path with no fixed folder would match too much. */
function isThere({ subject }: SavedFile): boolean {
  return (
    existsSync(subject) ||
    (/[*?]/.test(basename(subject).replace(/^\*+$/, "")) && existsSync(dirname(subject)))
  );
}

function savedFiles(machine: Machine): SavedFile[] {
  return readLog<SavedFile>(logFile(machine)).flatMap((file) => (file?.subject ? file : []));
}

function logFile(machine: Machine): string {
  return recordFile(machine, "labels", "files");
}
