/** A project install names paths of this machine, which would fail on a teammate's. */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { ifPresent } from "../error.ts";
import type { Machine } from "../machine.ts";
import { type Change, changeTo } from "./change.ts";

const [BEGIN, END] = ["# plankeep install --project", "# end of plankeep"];
const BLOCK = new RegExp(`\\n${BEGIN}\\s+([^]*?)\\s+${END}\\r?\\n?`);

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
  // Git reads this file as bytes, and Latin-1 gives every byte back.
  const text = ifPresent(() => readFileSync(file, "latin1"));
  const patterns = new Set(BLOCK.exec(text ?? "")?.[1]?.split(/\r?\n/));
  for (const each of files) {
    const name = Buffer.from(`/${prefix}${relative(root, each).replaceAll(sep, "/")}`).toString("latin1");
    const pattern = name.replace(/[\\*?[]/g, "\\$&");
    if (action === "add") patterns.add(pattern);
    else patterns.delete(pattern);
  }
  const theirs = text?.replace(BLOCK, (block, _, at) => (at + block.length < text.length ? "\n" : ""));
  const wanted = patterns.size > 0 ? [theirs, BEGIN, ...patterns, END, ""].join("\n") : theirs;
  return wanted === undefined ? [] : changeTo(file, Buffer.from(wanted, "latin1"));
}

/** Empty outside a repository, and with no git. */
function git({ env }: Machine, cwd: string, ...args: string[]): string {
  const { status, stdout } = spawnSync("git", args, { cwd, env, encoding: "utf8" });
  return status === 0 ? stdout : "";
}
