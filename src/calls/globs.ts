import picomatch from "picomatch";

const WILDCARD = /[*?[{]/;

/** Whether a path or glob from a reading may stand for `file`. Both are absolute. */
export function mayName(pathOrGlob: string, file: string): boolean {
  if (pathOrGlob === file) return true;
  return WILDCARD.test(pathOrGlob) && picomatch(pathOrGlob, { dot: true, nocase: true })(file);
}
