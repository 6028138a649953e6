import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { bestEffort } from "../../error.ts";
import { upFrom } from "../scope.ts";
import type { Shell } from "../shell.ts";
import { MAX_SOURCE_LENGTH } from "../syntax/step.ts";

/** How many scripts, modules and recipes one call may lead to. */
const MAX_FOLLOWED = 200;

/** A file's text as the command will find it, which it may have written itself. `undefined` if unreadable. */
export function textOf(shell: Shell, path: string): string | undefined {
  const written = shell.effects.written.get(path);
  if (!written) return textOnDisk(path);
  const text = written.fetched ? undefined : written.file ? textOnDisk(written.file) : written.text;
  return text !== undefined && written.appends ? `${textOnDisk(path) ?? ""}\n${text}` : text;
}

function textOnDisk(path: string): string | undefined {
  return bestEffort(() => {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_SOURCE_LENGTH) return undefined;
    const text = legacyHookDecode(readFileSync(path));
    return text.includes("\0") ? undefined : text.replace(/\r\n?/g, "\n");
  });
}

export function isFile(shell: Shell, path: string): boolean {
  return (
    shell.effects.written.has(path) ||
    bestEffort(() => statSync(path, { throwIfNoEntry: false })?.isFile()) === true
  );
}

/** The first of these files in a folder, or else in the nearest one above it. */
export function findUp(shell: Shell, folder: string, names: string): string | undefined {
  if (folder.includes("*")) return undefined;
  return upFrom(folder)
    .flatMap((each) => names.split(" ").map((name) => join(each, name)))
    .find((path) => isFile(shell, path));
}

/** Whether this is yet to be judged. Past the limit nothing is, and the call is outside. */
export function isNew(shell: Shell, ...key: readonly string[]): boolean {
  const id = key.join("\0");
  if (shell.followed.has(id)) return false;
  if (shell.followed.size < MAX_FOLLOWED) return Boolean(shell.followed.add(id));
  shell.exposes();
  return false;
}
