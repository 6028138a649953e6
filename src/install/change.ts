import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { writeFileSync } from "atomically";
import { errorMessage, ifPresent, PlankeepError } from "../error.ts";

/** One file's fate. All are worked out before any is made, so a refusal changes nothing. */
export interface Change {
  readonly action: "create" | "update" | "remove";
  readonly path: string;
  readonly content?: Buffer;
}

/** What it takes for the file to hold this content, or not to exist. Often nothing. */
export function changeTo(path: string, content: string | Buffer | undefined): Change[] {
  const present = ifPresent(() => readFileSync(path));
  if (content === undefined) return present ? [{ action: "remove", path }] : [];
  const bytes = Buffer.from(content);
  // A script can lose its mode on the way through a backup.
  const isStuck =
    present && isScript(bytes) && process.platform !== "win32" && !(statSync(path).mode & 0o100);
  return present?.equals(bytes) && !isStuck
    ? []
    : [{ action: present ? "update" : "create", path, content: bytes }];
}

export function applyChange({ action, path, content }: Change): void {
  changing(action, path, () => {
    if (!content) return rmSync(path, { force: true });
    mkdirSync(dirname(path), { recursive: true });
    // This follows a symlink and keeps the mode, as people's dotfiles need.
    writeFileSync(path, content, { fsync: false });
    if (isScript(content)) chmodSync(path, 0o755);
  });
}

/** Names the file and the cause if the change fails. */
export function changing(action: Change["action"], path: string, change: () => unknown): void {
  try {
    change();
  } catch (cause) {
    const message = `Could not ${action} ${path}: ${errorMessage(cause)}`;
    throw new PlankeepError("not-written", message, "Mend that and run the command again.", { cause });
  }
}

function isScript(content: Buffer): boolean {
  return content.subarray(0, 2).toString() === "#!";
}

/** The folders that making these changes will create, deepest first. */
export function foldersNeeded(changes: readonly Change[]): string[] {
  const folders = new Set<string>();
  for (const { action, path } of changes) {
    for (let dir = dirname(path); action === "create" && !existsSync(dir); dir = dirname(dir))
      folders.add(dir);
  }
  return [...folders].sort().reverse();
}
