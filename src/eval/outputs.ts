// What a run made: the files that differ from those it started with.
import { lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { bestEffort } from "../error.ts";
import { decodeText } from "../plan/files/read.ts";
import { sha256 } from "./experiment.ts";

const MAX_FILE_BYTES = 16 * 1024 * 1024;
const MAX_KEPT_FILES = 500;

/** A hash of each file, by its path. */
export type Snapshot = Readonly<Record<string, string>>;

export interface Output {
  readonly path: string;
  readonly change: "added" | "changed" | "deleted";
  /** Whether a copy lies in the run's outputs folder. */
  readonly kept: boolean;
}

/** Links are not followed, so that nothing from outside the folder gets into a report. */
export function findFiles(work: string, pattern: string): string[] {
  const options = { cwd: work, dot: true, expandDirectories: false, followSymbolicLinks: false };
  return globSync(pattern, { ...options, ignore: ["**/.git", "**/node_modules"] }).sort();
}

/** `undefined` for anything but a readable, regular file of a size worth keeping. */
function readBytes(file: string): Buffer | undefined {
  return bestEffort(() => {
    const stats = lstatSync(file);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(file) : undefined;
  });
}

/** `undefined` also for a file that is not text. */
export function readText(file: string): string | undefined {
  const bytes = readBytes(file);
  const text = bytes && decodeText(bytes);
  return text?.includes("\0") ? undefined : text;
}

export function snapshotOf(work: string): Snapshot {
  const hash = (file: string) => sha256(readBytes(file) ?? `${bestEffort(() => lstatSync(file).mtimeMs)}`);
  return Object.fromEntries(findFiles(work, "**").map((path) => [path, hash(join(work, path))]));
}

export function writeFile(file: string, content: string | Uint8Array): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
}

export function keepOutputs(
  work: string,
  before: Snapshot,
  target: string,
  redact: (text: string) => string,
): Output[] {
  const after = snapshotOf(work);
  const written = Object.keys(after).filter((path) => after[path] !== before[path]);
  const deleted = Object.keys(before).filter((path) => !Object.hasOwn(after, path));
  return [
    ...written.map((path, index): Output => {
      const bytes = index < MAX_KEPT_FILES ? readBytes(join(work, path)) : undefined;
      // Latin-1 maps each byte to itself, so a file with no secret in it is copied exactly.
      if (bytes) writeFile(join(target, path), Buffer.from(redact(bytes.toString("latin1")), "latin1"));
      return { path, change: Object.hasOwn(before, path) ? "changed" : "added", kept: bytes !== undefined };
    }),
    ...deleted.map((path): Output => ({ path, change: "deleted", kept: false })),
  ];
}

export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit).replace(/[\uD800-\uDBFF]$/, "")}… [${text.length - limit} more characters]`;
}
