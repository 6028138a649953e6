/** What the seal asks of git. */

import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Env } from "../machine.ts";
import { gitIn } from "../plan/checks/git.ts";
import { realPath } from "../plan/files/project.ts";
import { repositoryAround } from "../plan/files/repository.ts";

/** Anyone can open a pull request, and some people fetch those beside the branches. */
const BRANCHES = ["pr", "pull", "merge-requests"]
  .map((name) => `--exclude=origin/${name}/*`)
  .concat("--remotes=origin");
const MOST_VERSIONS = 30;
/** Git writes its index just after the files that it checks out, by a clock that may count whole seconds. */
const INDEX_SLACK_MS = 2000;

/** The folder that a repository's worktrees share, or the project itself outside git. */
export function repositoryOf(root: string): string {
  const shared = repositoryAround(root)?.commonDir;
  if (shared === undefined) return root;
  // A project keeps its labels when it becomes a repository.
  return realPath(basename(shared) === ".git" ? dirname(shared) : shared);
}

/** Whether git may be what last wrote this file. Where it cannot be, there is no need to start it. */
export function mayBeCheckedOut(root: string, file: string): boolean {
  const writtenAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Number.NaN;
  const gitDir = repositoryAround(root)?.gitDir;
  return gitDir !== undefined && writtenAt(join(gitDir, "index")) >= writtenAt(file) - INDEX_SLACK_MS;
}

export function isCommitted(file: string, env: Env): boolean {
  return (
    gitIn(dirname(file), env).run(["status", "--porcelain", "--ignored", "--", basename(file)])?.length === 0
  );
}

/** A file as the project's own remote has had it, oldest first. What we pushed there did not come from there. */
export function remoteVersions(file: string, env: Env): { bytes: Buffer; wasPushed: boolean }[] {
  const git = gitIn(dirname(file), env);
  const lines = (...args: string[]) => git.run(args)?.toString().split("\n").filter(Boolean) ?? [];
  const tips = lines("rev-list", "--no-walk", ...BRANCHES).slice(0, MOST_VERSIONS);
  if (tips.length === 0) return [];
  const moves = lines(
    "log",
    "-g",
    "--no-show-signature",
    `-${MOST_VERSIONS}`,
    "--format=%H %gs",
    ...BRANCHES,
  ).reverse();
  const commits = [...moves, ...tips].map((line) => ({
    id: line.split(" ")[0],
    wasPushed: line.endsWith(" update by push"),
  }));
  const input = commits.map(({ id }) => `${id}:./${basename(file)}\n`).join("");
  let rest = git.run(["cat-file", "--batch"], Buffer.from(input)) ?? Buffer.alloc(0);
  return commits.flatMap(({ wasPushed }) => {
    const start = rest.indexOf("\n") + 1;
    const size = Number(/ blob (\d+)\n$/.exec(rest.toString("latin1", 0, start))?.[1] ?? -1);
    const bytes = rest.subarray(start, start + size);
    rest = rest.subarray(start + size + 1);
    return size < 0 ? [] : { bytes, wasPushed };
  });
}
