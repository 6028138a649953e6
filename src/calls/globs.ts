import { sep } from "node:path";
import picomatch from "picomatch/posix.js";
import { bestEffort } from "../error.ts";

const WILDCARD = /[*?[{]/;
/** Matching slows steeply with each star, and a word with more is some program's own text. */
const MAX_STARS = 8;

/** Whether a path or glob from a reading may stand for `file`. Both are absolute. Case is ignored in a glob. */
export function mayName(pathOrGlob: string, file: string): boolean {
  if (pathOrGlob === file) return true;
  if (!WILDCARD.test(pathOrGlob)) return false;
  // The folders that the two share are plain names, whatever brackets they hold.
  const [wanted, actual] = [pathOrGlob.split(sep), file.split(sep)];
  const shared = wanted.findIndex((name, index) => name !== actual[index]);
  const glob = wanted.slice(shared).join("/");
  if (shared < 0 || !WILDCARD.test(glob) || glob.split(/\*+/).length > MAX_STARS + 1) return false;
  const options = { dot: true, nocase: true, nonegate: true };
  return bestEffort(() => picomatch(glob, options)(actual.slice(shared).join("/"))) === true;
}
