/**
 * A lock that is also the draft of the write that it guards.
 *
 * Each writer creates a file of its own in the lock folder, and holds the lock if it finds no other there.
 * It commits by renaming that file over the target. Breaking a stale lock deletes the file, so a writer that
 * was only slow cannot commit afterwards: it starts again. A wrong guess at staleness therefore loses nothing.
 */
import { closeSync, lstatSync, mkdirSync, openSync, readdirSync, rmdirSync, unlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { bestEffort, errorCode, ifPresent, PlankeepError } from "../../error.ts";

export interface Lock {
  readonly draft: string;
  release(): void;
}

export const LOCK_SUFFIX = ".plankeep-lock";

const CLAIM = /^(\d+)-\w+\.draft$/;
const GIVE_UP_MS = 30_000;
const STALE_MS = 10_000;
/** A writer in another sandbox looks dead from here, so even a dead one is given the time that a write takes. */
const DEAD_MS = 500;
const BYTES_PER_MS = 500;

export function takeLock(file: string): Lock {
  const folder = join(dirname(file), `.${basename(file)}${LOCK_SUFFIX}`);
  const name = `${process.pid}-${Math.random().toString(36).slice(2)}.draft`;
  const draft = join(folder, name);
  const release = () => {
    // A commit has moved the draft, and the folder stays while another writer has a claim in it.
    bestEffort(() => unlinkSync(draft));
    bestEffort(() => rmdirSync(folder));
  };
  const graceMs = DEAD_MS + (lstatSync(file, { throwIfNoEntry: false })?.size ?? 0) / BYTES_PER_MS;
  const isFree = () =>
    readdirSync(folder).every(
      (other) => other === name || !isLiveClaim(folder, other, Math.min(graceMs, STALE_MS)),
    );

  for (const deadline = Date.now() + GIVE_UP_MS; Date.now() < deadline; pause(2 + Math.random() * 20)) {
    makeFolder(folder);
    try {
      // The last writer may remove the folder at any moment.
      const isMine = ifPresent(() => {
        if (!isFree()) return false;
        closeSync(openSync(draft, "wx"));
        return isFree();
      });
      if (isMine) return { draft, release };
    } catch (error) {
      release();
      throw error;
    }
    ifPresent(() => unlinkSync(draft));
  }
  throw new PlankeepError(
    "locked",
    `Other writers have kept ${file} locked for 30 seconds.`,
    `Try again. If none is running, delete ${folder}.`,
  );
}

export function pause(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

function makeFolder(folder: string): void {
  try {
    mkdirSync(folder);
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
    if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) {
      throw new PlankeepError("locked", `${folder} is in the way of plankeep's lock.`, "Delete it.");
    }
  }
}

/** Deletes the claim if it is stale. */
function isLiveClaim(folder: string, name: string, graceMs: number): boolean {
  const [, pid] = CLAIM.exec(name) ?? [];
  const stats = pid ? lstatSync(join(folder, name), { throwIfNoEntry: false }) : undefined;
  if (!stats) return false;
  if (Math.abs(Date.now() - stats.mtimeMs) < (isRunning(Number(pid)) ? STALE_MS : graceMs)) return true;
  ifPresent(() => unlinkSync(join(folder, name)));
  return false;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}
