/** What git's own files say of a project. Starting git would take longer than a whole command does. */
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { bestEffort, ifPresent } from "../../error.ts";

export interface Repository {
  /** The top of the working tree. */
  readonly top: string;
  /** This worktree's git folder, and the one that all worktrees share. */
  readonly gitDir: string;
  readonly commonDir: string;
}

export interface Head {
  /** Absent when the head is detached. */
  readonly branch?: string;
  /** Shortened. Absent before the first commit. */
  readonly commit?: string;
}

const COMMIT = /^[\da-f]{40,64}$/;
/** Where a repository keeps its refs in a table, its HEAD file names this branch. */
const IN_REFTABLE = ".invalid";
const COMPRESSED_INDEX = 4;

export function repositoryAround(folder: string): Repository | undefined {
  for (let top = folder; ; top = dirname(top)) {
    const gitDir = gitDirIn(top);
    if (gitDir) return { top, gitDir, commonDir: resolve(gitDir, textOf(gitDir, "commondir")) };
    if (top === dirname(top)) return undefined;
  }
}

export function isSubmodule(folder: string): boolean {
  const gitDir = gitDirIn(folder) ?? "";
  return (
    /[\\/]\.git[\\/](?:worktrees[\\/][^\\/]+[\\/])?modules[\\/]/.test(gitDir) && !textOf(gitDir, "commondir")
  );
}

export function headOf({ gitDir, commonDir }: Repository): Head {
  const head = textOf(gitDir, "HEAD");
  const branch = /^ref: refs\/heads\/(.+)$/.exec(head)?.[1];
  if (branch === IN_REFTABLE) return {};
  const commit = branch === undefined ? head : commitOf(commonDir, `refs/heads/${branch}`);
  return { branch, commit: COMMIT.test(commit) ? commit.slice(0, 7) : undefined };
}

/** Whether work here will later be merged into another branch. */
export function isOffTrunk(repository: Repository): boolean {
  const { branch, commit } = headOf(repository);
  const trunk = /^ref: refs\/remotes\/origin\/(.+)$/.exec(
    textOf(repository.commonDir, "refs/remotes/origin/HEAD"),
  )?.[1];
  const isTrunk = trunk ? branch === trunk : /^(?:main|master|trunk)$/.test(branch ?? "");
  return commit !== undefined && !isTrunk;
}

/** Whether git may be tracking a path with this piece in it. Only a plain index has its paths spelt out. */
export function mayTrack({ gitDir }: Repository, piece: string): boolean {
  const index = ifPresent(() => readFileSync(join(gitDir, "index")));
  if (!index) return false;
  const isSplit = () => readdirSync(gitDir).some((name) => name.startsWith("sharedindex."));
  return index.includes(piece) || index.readUInt32BE(4) >= COMPRESSED_INDEX || isSplit();
}

function gitDirIn(folder: string): string | undefined {
  const dotGit = join(folder, ".git");
  if (!existsSync(dotGit)) return undefined;
  return statSync(dotGit).isDirectory()
    ? dotGit
    : resolve(folder, textOf(folder, ".git").replace(/^gitdir: */, ""));
}

function commitOf(commonDir: string, ref: string): string {
  const loose = textOf(commonDir, ref);
  if (loose) return loose;
  const packed = `${textOf(commonDir, "packed-refs")}\n`;
  const end = packed.indexOf(` ${ref}\n`);
  return end < 0 ? "" : packed.slice(packed.lastIndexOf("\n", end) + 1, end);
}

/** Empty for a file that is absent, or that a sandbox hides. */
function textOf(dir: string, name: string): string {
  const file = join(dir, name);
  return (existsSync(file) && bestEffort(() => readFileSync(file, "utf8").trim())) || "";
}
