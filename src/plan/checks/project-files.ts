/** The project's own files, which a check speaks for and whose changes a resume reports. */
import { spawnSync } from "node:child_process";
import { lstatSync, readdirSync, type Stats } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../../error.ts";
import type { Env } from "../../machine.ts";
import { LOCK_SUFFIX } from "../files/lock.ts";
import { MODE_FILE, PLAN_FILES, PLANNING_DIR, SEAL_FILE } from "../files/project.ts";

export interface ProjectFile {
  /** Relative to the project, with forward slashes. */
  readonly path: string;
  /** Absent for a file that git knows and that is gone. */
  readonly stats?: Stats;
}

export interface Listing {
  readonly files: ProjectFile[];
  /** False when the walk stopped at its limit. */
  readonly complete: boolean;
}

export const MOST_WALKED = 20_000;
const UNWALKED = new Set(["node_modules", "__pycache__", "venv", "target"]);
const OURS = new Set<string>([...PLAN_FILES, SEAL_FILE, MODE_FILE, PLANNING_DIR]);
const UNTRACKED = ["--others", "--exclude-standard"];

/** What git tracks or would track. Without git, a bounded walk that leaves out hidden folders and dependencies. */
export function projectFiles(root: string, env: Env): Listing {
  const paths = git(root, env, ["ls-files", "--cached", ...UNTRACKED]);
  // A project that an outer repository ignores, such as one for a home folder, lists nothing.
  return paths?.length ? { files: statted(root, env, paths), complete: true } : walk(root);
}

/** Files changed after a time, the latest first. */
export function filesChangedSince(root: string, env: Env, since: number): Listing {
  const { files, complete } = changedInGit(root, env, since) ?? projectFiles(root, env);
  // A deletion leaves its time on the folder.
  const timeOf = ({ path, stats }: ProjectFile) =>
    (stats ?? statOf(join(root, path, "..")))?.mtimeMs ?? Number.MAX_VALUE;
  const timed = files.map((file) => ({ file, time: timeOf(file) })).filter(({ time }) => time >= since);
  return { files: timed.sort((a, b) => b.time - a.time).map(({ file }) => file), complete };
}

/** Times alone would not do: a fresh clone or worktree gives every file a new one. */
function changedInGit(root: string, env: Env, since: number): Listing | undefined {
  const names = ["--name-only", "--relative", "--no-renames"];
  const committed = git(root, env, [
    "log",
    `--since=${new Date(since).toISOString()}`,
    "--max-count=200",
    "--format=",
    "--no-show-signature",
    ...names,
  ]);
  const edited = committed && git(root, env, ["diff-index", ...names, "HEAD"]);
  const added = edited && git(root, env, ["ls-files", ...UNTRACKED]);
  return added && { files: statted(root, env, [...committed, ...edited, ...added]), complete: true };
}

function git(root: string, env: Env, [command = "", ...args]: readonly string[]): string[] | undefined {
  // A repository's config can name a monitor program, and plankeep runs nothing that a file names.
  const { status, stdout } = spawnSync(
    "git",
    ["-c", "core.fsmonitor=false", "--no-optional-locks", command, "-z", ...args],
    {
      cwd: root,
      // Windows would otherwise look for git in the project first.
      env: { ...env, NoDefaultCurrentDirectoryInExePath: "1" },
      encoding: "utf8",
      maxBuffer: 256 * 1024 * 1024,
      timeout: 8000,
      windowsHide: true,
    },
  );
  return status === 0 ? stdout.split("\0").filter(Boolean) : undefined;
}

function statted(root: string, env: Env, paths: readonly string[]): ProjectFile[] {
  return [...new Set(paths)]
    .filter((path) => !isOurs(path))
    .flatMap((path) => {
      const stats = statOf(join(root, path));
      if (!stats?.isDirectory()) return { path, stats };
      // Git lists a submodule or a nested repository as one entry.
      const inner = statOf(join(root, path, ".git")) ? projectFiles(join(root, path), env).files : [];
      return inner.map((file) => ({ ...file, path: `${path.replace(/\/$/, "")}/${file.path}` }));
    });
}

/** Breadth first, so that a limit cuts off the deepest files. */
function walk(root: string): Listing {
  const files: ProjectFile[] = [];
  const folders = [""];
  for (const folder of folders) {
    // A folder that we may not read holds nothing that the agent changed.
    for (const entry of bestEffort(() => readdirSync(join(root, folder), { withFileTypes: true })) ?? []) {
      const path = folder + entry.name;
      if (isOurs(path)) continue;
      if (files.length + folders.length > MOST_WALKED) return { files, complete: false };
      if (!entry.isDirectory()) files.push({ path, stats: statOf(join(root, path)) });
      else if (!entry.name.startsWith(".") && !UNWALKED.has(entry.name)) folders.push(`${path}/`);
    }
  }
  return { files, complete: true };
}

function isOurs(path: string): boolean {
  return OURS.has(path.split("/", 1)[0] as string) || path.includes(LOCK_SUFFIX);
}

function statOf(path: string): Stats | undefined {
  // A file can go, or be closed to us, between the listing and this look.
  return bestEffort(() => lstatSync(path, { throwIfNoEntry: false }));
}
