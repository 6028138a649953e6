import {
  accessSync,
  chmodSync,
  chownSync,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  openSync,
  readSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { bestEffort, errorCode, ifPresent, PlankeepError } from "../error.ts";
import { pause, takeLock } from "./lock.ts";
import { isInProject, type Place } from "./project.ts";
import { fileInProject, MAX_PLAN_BYTES, readPlanBytes } from "./read.ts";

const ATTEMPTS = 200;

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
  const path = join(place.dir, name);
  const file = writing(path, () => ifPresent(() => fileInProject(place, name)));
  if (file) return file;
  if (isInProject(place.root, dirname(path))) return path;
  throw new PlankeepError(
    "outside-project",
    `${dirname(path)} is a link that leads outside the project.`,
    "Replace the link with a folder.",
  );
}

/**
 * Replaces a small file, all or nothing. `change` is given the file's bytes, or `undefined` if it is absent.
 * It runs again whenever someone who takes no lock, such as an editor, has changed the file meanwhile.
 */
export function rewriteFile<T extends { readonly bytes: Buffer }>(
  file: string,
  change: (bytes: Buffer | undefined) => T,
): T {
  let overwritten: Overwritten | undefined;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const lock = writing(file, () => takeLock(file));
    try {
      const found = ifPresent(() => readPlanBytes(file));
      const result = change(overwritten ? recovered(found, overwritten) : found);
      if (found?.equals(result.bytes)) return result;
      if (result.bytes.length > MAX_PLAN_BYTES) {
        throw new PlankeepError(
          "plan-too-large",
          `${file} would grow past 4 MiB, the most that a plan may have.`,
          "Move notes and logs to findings.md or progress.md, which have no limit.",
        );
      }
      const outcome = writing(file, () => commit(file, lock.draft, found, result.bytes));
      if (outcome === "saved") return result;
      if (outcome !== "again") {
        overwritten = {
          theirs: overwritten && found ? (recovered(outcome, overwritten) as Buffer) : outcome,
          ours: result.bytes,
        };
      }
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

/** A direct edit that landed in the instant between our last look and our rename. */
interface Overwritten {
  readonly theirs: Buffer;
  readonly ours: Buffer;
}

/** The overwritten text, with whatever has been appended to ours since. Any other edit is newer, and stands. */
function recovered(found: Buffer | undefined, { theirs, ours }: Overwritten): Buffer | undefined {
  return found?.subarray(0, ours.length).equals(ours)
    ? Buffer.concat([theirs, found.subarray(ours.length)])
    : found;
}

/** Gives the bytes that it overwrote, if those turn out not to be the ones expected. */
function commit(
  file: string,
  draft: string,
  expected: Buffer | undefined,
  bytes: Buffer,
): "saved" | "again" | Buffer {
  if (expected) accessSync(file, constants.W_OK);
  let old: number | undefined;
  try {
    // With this flag, a draft that was deleted as stale is not made again.
    writeFileSync(draft, bytes, { flag: "r+", flush: true });
    if (!expected) {
      if (existsSync(file)) return "again";
      renameSync(draft, file);
      return "saved";
    }
    const { mode, uid, gid } = statSync(file);
    // Only the owner's group, or root, may be kept this way.
    bestEffort(() => chownSync(draft, uid, gid));
    chmodSync(draft, mode);
    // Windows cannot replace a file that is open.
    old = process.platform === "win32" ? undefined : openSync(file, "r");
    if (!readPlanBytes(file).equals(expected)) return "again";
    renameSync(draft, file);
    const replaced = old === undefined ? expected : readWhole(old);
    return replaced.equals(expected) ? "saved" : replaced;
  } catch (error) {
    const isHeldOpen = process.platform === "win32" && ["EPERM", "EBUSY"].includes(errorCode(error) ?? "");
    if (errorCode(error) === "ENOENT" || isHeldOpen) return "again";
    throw error;
  } finally {
    if (old !== undefined) closeSync(old);
  }
}

function readWhole(fd: number): Buffer {
  const bytes = Buffer.allocUnsafe(fstatSync(fd).size);
  return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, 0));
}
