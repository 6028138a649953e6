/** Where a search with these paths and filters may find Markdown. */
import { existsSync, statSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { bestEffort } from "../error.ts";

const MARKDOWN = /\b(md|mdx|markdown|all)\b/i;
export const EXCLUSION = /^(:?[!^]|:\(exclude\))/;

/** A host's own search tool. Its filters come among its paths, as globs that start with two stars. */
export function readSearch(paths: readonly string[], cwd: string): { reads: string[]; searches: string[] } {
  const filters = paths.filter((path) => path.startsWith("**/")).map((path) => path.slice("**/".length));
  const named = paths.filter((path) => !path.startsWith("**/")).map((path) => resolve(cwd, path));
  return {
    reads: named,
    searches: rulesOutMarkdown(filters) ? [] : named.length > 0 ? named.flatMap(foldersUnder) : [cwd],
  };
}

/** Filters let through what any one of them matches, less what those that start with `!` match. */
export function rulesOutMarkdown(filters: readonly string[]): boolean {
  const included = filters.filter((glob) => !EXCLUSION.test(glob));
  if (included.length > 0) return included.every(namesOtherFiles);
  return filters.some((glob) => /^(\*\*\/)?\*\.(md|markdown)$/.test(glob.replace(EXCLUSION, "")));
}

/** The folder that a search of this path goes through. A file that is named is a read instead. */
export function foldersUnder(path: string): string[] {
  if (isFolder(path)) return [path];
  const wildcard = path.search(/[*?]/);
  if (wildcard >= 0) return namesOtherFiles(path) ? [] : [dirname(path.slice(0, wildcard + 1))];
  return extname(path) || existsSync(path) ? [] : [path];
}

function namesOtherFiles(glob: string): boolean {
  const ending = /\.(\w[\w+]*|\{[\w,]+\}|\[\w+\]\w*)[*?]?$|\{(\*\.\w+,?)+\}$/.exec(glob)?.[0];
  return ending !== undefined && !MARKDOWN.test(ending) && !/^\.md?[*?]$/.test(ending);
}

export function isFolder(path: string): boolean {
  return bestEffort(() => statSync(path, { throwIfNoEntry: false })?.isDirectory()) === true;
}
