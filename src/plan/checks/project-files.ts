/** Which files are the project's own, and which of them changed lately. */
import { lstatSync, readdirSync, readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { bestEffort } from "../../error.ts";
import type { Env } from "../../machine.ts";
import { LOCK_SUFFIX } from "../files/lock.ts";
import { MODE_FILE, PLAN_FILES, PLANNING_DIR, SEAL_FILE } from "../files/project.ts";
import { gitIn } from "./git.ts";

export interface ProjectFile {
  /** Relative to the project, with forward slashes. */
  readonly path: string;
  /** Absent for a file that git knows and that is gone. */
  readonly stats?: Stats;
}

export interface Listing<File = ProjectFile> {
  readonly files: File[];
  /** False when the walk stopped at its limit. */
  readonly complete: boolean;
}

export const MOST_WALKED = 100_000;

const OURS = new Set<string>([...PLAN_FILES, SEAL_FILE, MODE_FILE]);
const EXACT = { ignorecase: false, allowRelativePaths: true };
const IGNORED_WITHOUT_GIT = [".git", ".hg", ".jj", ".svn", ".idea", ".DS_Store", "node_modules", ".*cache/"];
/** By these a build folder and a virtual environment say what they are, whatever their names. */
const GENERATED_SIGNS = new Set(["CACHEDIR.TAG", "pyvenv.cfg"]);

/** The plans' own files do not count. Nor does Python's bytecode, which any run writes and many projects never ignore. */
export function counts(path: string): boolean {
  const isOurs = OURS.has(path) || path.startsWith(`${PLANNING_DIR}/`) || path.includes(LOCK_SUFFIX);
  return !isOurs && !path.includes("__pycache__/");
}

/** What git would list in a project that has no repository. Breadth first, so that the limit cuts off the deepest. */
export function walk(root: string): Listing<string> {
  const files: string[] = [];
  const usual = { base: "", patterns: ignore(EXACT).add(IGNORED_WITHOUT_GIT) };
  const folders: { path: string; rules: { base: string; patterns: Ignore }[] }[] = [
    { path: "", rules: [usual] },
  ];
  for (const folder of folders) {
    // A folder that we may not read holds nothing that the agent changed.
    const entries = bestEffort(() => readdirSync(join(root, folder.path), { withFileTypes: true })) ?? [];
    if (folder.path && entries.some(({ name }) => GENERATED_SIGNS.has(name))) continue;
    const own = entries.some((entry) => entry.name === ".gitignore" && entry.isFile());
    const rules = own
      ? [...folder.rules, { base: folder.path, patterns: patternsIn(join(root, folder.path)) }]
      : folder.rules;
    for (const entry of entries) {
      const path = folder.path + entry.name + (entry.isDirectory() ? "/" : "");
      const ruling = rules.map(({ base, patterns }) => patterns.test(path.slice(base.length)));
      if (!counts(path) || ruling.findLast((each) => each.ignored || each.unignored)?.ignored) continue;
      if (files.length + folders.length > MOST_WALKED) return { files, complete: false };
      if (entry.isDirectory()) folders.push({ path, rules });
      else files.push(path);
    }
  }
  return { files, complete: true };
}

/** Files changed after a time, the latest first. */
export function filesChangedSince(root: string, env: Env, since: number): Listing {
  const { files, complete } = changedInGit(root, env, since) ?? walk(root);
  const timed = files
    .map((path) => {
      const stats = statOf(join(root, path));
      // A deletion leaves its time on the folder.
      const time = (stats ?? statOf(join(root, path, "..")))?.mtimeMs ?? Number.MAX_VALUE;
      return { file: { path, stats }, time };
    })
    .filter(({ time }) => time >= since);
  return { files: timed.sort((a, b) => b.time - a.time).map(({ file }) => file), complete };
}

/** Times alone would not do: a fresh clone or worktree gives every file a new one. */
function changedInGit(root: string, env: Env, since: number): Listing<string> | undefined {
  const git = gitIn(root, env);
  const list = (command: string, ...args: string[]) =>
    git
      .run([command, "-z", ...args])
      ?.toString()
      .split("\0")
      .filter(Boolean);
  const names = ["--name-only", "--relative", "--no-renames"];
  const added = list("ls-files", "--others", "--exclude-standard");
  const edited = added && list("diff-index", "--ignore-submodules=dirty", ...names, "HEAD");
  const recent = [`--since=${new Date(since).toISOString()}`, "--max-count=200"];
  const committed = edited && list("log", ...recent, "--format=", "--no-show-signature", ...names);
  return (
    committed && { files: [...new Set([...committed, ...edited, ...added])].filter(counts), complete: true }
  );
}

function patternsIn(folder: string): Ignore {
  return ignore(EXACT).add(bestEffort(() => readFileSync(join(folder, ".gitignore"), "utf8")) ?? "");
}

export function statOf(path: string | Buffer): Stats | undefined {
  // A file can go, or be closed to us, between the listing and this look.
  return bestEffort(() => lstatSync(path, { throwIfNoEntry: false }));
}
