/** A project install names paths of this machine, which would fail on a teammate's. */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { ifPresent } from "../error.ts";
import type { Machine } from "../machine.ts";
import { type Change, changeTo } from "./change.ts";

const [BEGIN, END] = ["# plankeep install --project", "# end of plankeep"];
const BLOCK = new RegExp(`\\n${BEGIN}\\n([^]*?)\\n${END}\\n`);

export function trackedAmong(machine: Machine, root: string, files: readonly string[]): string[] {
  return git(machine, root, "--literal-pathspecs", "ls-files", "-z", "--", ...files)
    .split("\0")
    .filter(Boolean);
}

/** Lists files in the repository's own `info/exclude`, which is never committed, or takes them off it. */
export function exclusionChanges(
  machine: Machine,
  root: string,
  action: "add" | "remove",
  files: readonly string[],
): Change[] {
  const [path, prefix] = git(machine, root, "rev-parse", "--git-path", "info/exclude", "--show-prefix").split(
    "\n",
  );
  if (!path) return [];
  const file = resolve(root, path);
  const text = ifPresent(() => readFileSync(file, "utf8"));
  const patterns = new Set(BLOCK.exec(text ?? "")?.[1]?.split("\n"));
  for (const each of files) {
    const pattern = `/${prefix}${relative(root, each).replaceAll(sep, "/")}`.replace(/[\\*?[]/g, "\\$&");
    if (action === "add") patterns.add(pattern);
    else patterns.delete(pattern);
  }
  const theirs = text?.replace(BLOCK, (block, _, at) => (at + block.length < text.length ? "\n" : ""));
  return changeTo(file, patterns.size > 0 ? [theirs, BEGIN, ...patterns, END, ""].join("\n") : theirs);
}

/** Empty outside a repository, and with no git. */
function git({ env }: Machine, cwd: string, ...args: string[]): string {
  const { status, stdout } = spawnSync("git", args, { cwd, env, encoding: "utf8" });
  return status === 0 ? stdout : "";
}
