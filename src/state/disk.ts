import {
  appendFileSync,
  closeSync,
  constants,
  existsSync,
  ftruncateSync,
  openSync,
  readFileSync,
  renameSync,
  type Stats,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { bestEffort, errorCode, ifPresent } from "../error.ts";
import { makePrivateFolder } from "./lodging.ts";

const mode = 0o600;

/** Changes whenever the file does. Empty when there is none. */
export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : "";
}

/** A link loop or a folder that we may not enter holds nothing that we could read. */
export function statsOf(file: string): Stats | undefined {
  return bestEffort(() => statSync(file, { throwIfNoEntry: false }));
}

/** File times trail the clock by up to a kernel tick, or by two seconds where they count whole seconds. */
export function latestPossibleChange(stats?: Stats): number {
  return stats ? stats.ctimeMs + (stats.ctimeMs % 1000 === 0 ? 2000 : 10) : 0;
}

const MOST_REMEMBERED = 64;
/** A resident process asks for the same few records at every event, and most have not changed. */
const remembered = new Map<string, { stamp: string; lines: readonly string[] }>();

export function readLines(file: string): readonly string[] {
  const stats = statsOf(file);
  if (!stats) return [];
  const stamp = stampOf(stats);
  const known = remembered.get(file);
  if (known?.stamp === stamp) return known.lines;
  // A second write in the same tick could leave the stamp as it is.
  const isSettled = latestPossibleChange(stats) < Date.now();
  const lines = bestEffort(() => readFileSync(file, "utf8"))
    ?.split("\n")
    .filter(Boolean);
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  if (lines && isSettled) remembered.set(file, { stamp, lines });
  return lines ?? [];
}

/** One write, so that parallel hooks lose nothing. It starts a line, in case the last one was cut short. */
export function appendLine(file: string, line: string): void {
  inFolder(file, () => appendFileSync(file, `\n${line}`, { mode }));
}

/** Costs a tenth of a rename, and needs no free disk space. A reader takes the first line, and so never meets an old tail. */
export function overwrite(file: string, line: string): void {
  const bytes = Buffer.from(line);
  const fd = inFolder(file, () => openSync(file, constants.O_WRONLY | constants.O_CREAT, mode));
  try {
    writeFileSync(fd, bytes);
    ftruncateSync(fd, bytes.length);
  } finally {
    closeSync(fd);
  }
}

/** All or nothing, at any size. */
export function replace(file: string, text: string): void {
  const draft = `${file}.${process.pid}.tmp`;
  inFolder(file, () => writeFileSync(draft, text, { mode }));
  renamePatiently(draft, file);
}

/** Windows refuses while a reader or a virus scanner has either file open, which is for moments. */
function renamePatiently(from: string, to: string, waitMs = 1): void {
  try {
    renameSync(from, to);
  } catch (error) {
    const isBusy =
      process.platform === "win32" && ["EPERM", "EACCES", "EBUSY"].includes(errorCode(error) ?? "");
    if (!isBusy || waitMs > 512) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMs);
    renamePatiently(from, to, waitMs * 2);
  }
}

export function createOnce(file: string, text: string): boolean {
  if (existsSync(file)) return false;
  try {
    inFolder(file, () => writeFileSync(file, text, { mode, flag: "wx" }));
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    throw error;
  }
}

export function remove(file: string): void {
  if (existsSync(file)) ifPresent(() => unlinkSync(file));
}

function inFolder<T>(file: string, create: () => T): T {
  try {
    return create();
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
    makePrivateFolder(dirname(file));
    return create();
  }
}
