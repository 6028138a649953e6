import {
  accessSync,
  chmodSync,
  chownSync,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { bestEffort, errorCode, ifPresent, PlankeepError } from "../../error.ts";
import { pause, takeLock } from "./lock.ts";
import { isInProject, isOurs, type Place } from "./project.ts";
import { fileInProject, MAX_PLAN_BYTES, readAt, readPlanBytes } from "./read.ts";

const ATTEMPTS = 200;
const BUSY_MS = 15;
const LINGER_MS = 100;

const CAUSES: Record<string, [cause: string, fix: string]> = {
  ENOSPC: ["the disk is full", "Free some space and try again."],
  EDQUOT: ["the disk quota is used up", "Free some space and try again."],
  EFBIG: ["the limit on file size was reached", "Raise the limit and try again."],
  EROFS: ["the file system is read-only", "Work in a copy that can be written."],
  EACCES: ["permission was denied", "Make the file and its folder writable."],
  EPERM: ["permission was denied", "Make the file and its folder writable, and close programs that hold it."],
  EISDIR: ["it is a folder", "Move the folder out of the way."],
  ELOOP: ["it is a link that leads nowhere", "Replace the link with a file."],
  ENOENT: ["it was moved or deleted", "`plankeep list` shows where the plans are."],
};

/** Runs a write, and names the cause if the file system refuses it. */
export function writing<T>(file: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    const code = errorCode(error) ?? "";
    const [cause, fix] = CAUSES[code] ?? [];
    if (!cause || !fix) throw error;
    throw new PlankeepError("cannot-write", `Could not write ${file}: ${cause} (${code}).`, fix, {
      cause: error,
    });
  }
}

/** The real path at which to write one of a plan's files, which need not exist yet. */
export function writableFile(place: Place, name: string): string {
  const path = resolve(place.dir, name);
  const file = writing(path, () => ifPresent(() => fileInProject(place, name)));
  if (file) return file;
  if (isInProject(place.root, dirname(path))) return path;
  throw new PlankeepError(
    "outside-project",
    `${dirname(path)} is a link that leads outside the project.`,
    "Replace the link with a folder.",
  );
}

/** The folder for our notes on another tool's plan is made when it is first needed. */
export function pathToWrite(place: Place, name: string): string {
  const path = writableFile(place, name);
  if (!isOurs(place) && name !== place.file)
    writing(place.dir, () => mkdirSync(place.dir, { recursive: true }));
  return path;
}

/**
 * Replaces a small file, all or nothing. `change` is given the file's bytes, or `undefined` if it is absent.
 * It runs again whenever someone who takes no lock, such as an editor, has changed the file meanwhile.
 */
export function rewriteFile<T extends { readonly bytes: Buffer }>(
  file: string,
  change: (bytes: Buffer | undefined) => T,
): T {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const lock = writing(file, () => takeLock(file));
    try {
      const found = ifPresent(() => readPlanBytes(file));
      const result = change(found);
      if (found?.equals(result.bytes)) return result;
      refuseIfTooLarge(result.bytes.length);
      const replaced = writing(file, () => commit(file, lock.draft, found, result.bytes, attempt > 0));
      if (replaced)
        return found && !replaced.equals(found) ? rescue(file, change, result, found, replaced) : result;
    } finally {
      lock.release();
    }
    pause(Math.random() * 5);
  }
  throw new PlankeepError(
    "busy",
    `${file} keeps changing, or another program holds it open.`,
    "Try again when that program has finished.",
  );
}

export function refuseIfTooLarge(size: number): void {
  if (size <= MAX_PLAN_BYTES) return;
  throw new PlankeepError(
    "plan-too-large",
    "The plan would be larger than 4 MiB, the most that a plan may have.",
    "Keep notes and logs in findings.md or progress.md, which have no limit.",
  );
}

/** Puts back a direct edit that went into the old file after our last look at it. */
function rescue<T extends { readonly bytes: Buffer }>(
  file: string,
  change: (bytes: Buffer) => T,
  ours: T,
  old: Buffer,
  theirs: Buffer,
): T {
  return rewriteFile(file, (now = ours.bytes) => {
    const isAppended = theirs.subarray(0, old.length).equals(old);
    if (isAppended) return { ...ours, bytes: Buffer.concat([now, theirs.subarray(old.length)]) };
    if (now.equals(ours.bytes)) return change(theirs);
    const copy = `${file}.${process.pid}.conflict`;
    writing(copy, () => writeFileSync(copy, theirs, { flag: "wx" }));
    throw new PlankeepError(
      "conflict",
      `The change was made, but another program saved ${file} at the same instant.`,
      `Its text is in ${copy}.`,
    );
  });
}

/** Gives the bytes that it replaced, or `undefined` if the write must start again. */
function commit(
  file: string,
  draft: string,
  expected: Buffer | undefined,
  bytes: Buffer,
  isRetry: boolean,
): Buffer | undefined {
  if (expected) accessSync(file, constants.W_OK);
  let old: number | undefined;
  try {
    // With this flag, a draft that was deleted as stale is not made again.
    writeFileSync(draft, bytes, { flag: "r+", flush: true });
    if (!expected) {
      if (existsSync(file)) return undefined;
      renameSync(draft, file);
      return Buffer.alloc(0);
    }
    const { mode, uid, gid, mtimeMs } = statSync(file);
    // Only root, or a member of the group, may keep the owner.
    bestEffort(() => chownSync(draft, uid, gid));
    chmodSync(draft, mode);
    // Windows cannot replace a file that is open.
    old = process.platform === "win32" ? undefined : openSync(file, "r");
    if (!readPlanBytes(file).equals(expected)) return undefined;
    renameSync(draft, file);
    if (old === undefined) return expected;
    // A program that is busy with the file may have opened the old one, and not yet written to it.
    if (isRetry || Math.abs(Date.now() - mtimeMs) < BUSY_MS) pause(LINGER_MS);
    return readAt(old, 0, fstatSync(old).size);
  } catch (error) {
    const isHeldOpen = process.platform === "win32" && ["EPERM", "EBUSY"].includes(errorCode(error) ?? "");
    if (errorCode(error) === "ENOENT" || isHeldOpen) return undefined;
    throw error;
  } finally {
    if (old !== undefined) closeSync(old);
  }
}
