/** The folders from which a diff or a wide search may print lines of Markdown. */
import { existsSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import type { Command } from "./command.ts";
import { splitProgram } from "./programs.ts";
import { isFolder, repositoryOf, type Scope } from "./scope.ts";
import { SEARCHING, SUMMARY_OPTIONS } from "./tables/files.ts";

const MARKDOWN = /\b(md|mdx|markdown|all)\b/i;
const EXCLUSION = /^(:?[!^]|:\(exclude\))/;

/** A host's own search tool. Its filters come among its paths, as globs that start with two stars. */
export function readSearch(paths: readonly string[], cwd: string): { reads: string[]; searches: string[] } {
  const filters = paths.filter((path) => path.startsWith("**/")).map((path) => path.slice("**/".length));
  const named = paths.filter((path) => !path.startsWith("**/")).map((path) => resolve(cwd, path));
  return {
    reads: named,
    searches: rulesOutMarkdown(filters) ? [] : named.length > 0 ? named.flatMap(foldersUnder) : [cwd],
  };
}

export function searchedBy(command: Command, scope: Scope, isPiped: boolean): string[] {
  const search = command.lookUp(SEARCHING);
  if (!search || !command.has(search.row)) return [];
  if (command.has(command.lookUp(SUMMARY_OPTIONS)?.row) && !(search.depth > 0 && command.has("-p --patch")))
    return [];

  const isGit = search.depth > 0;
  const [, operands] = splitProgram(command, search.rest);
  const filters = [
    ...command.values("-g --glob --iglob --include"),
    ...command.values("-t --type").map((type) => `*.${type}`),
    ...command.values("--exclude").map((glob) => `!${glob}`),
    ...command.values("-T --type-not").map((type) => `!*.${type}`),
    ...operands.filter((word) => EXCLUSION.test(word)),
  ];
  if (rulesOutMarkdown(filters)) return [];

  // For git, a word before `--` is a revision unless it is a file.
  const dashes = command.args.indexOf("--");
  const isPath = (word: string) =>
    !isGit ||
    (dashes >= 0
      ? command.args.includes(word, dashes)
      : word.includes("*") || scope.locate(word).some(existsSync));
  const paths = operands.filter((word) => !EXCLUSION.test(word) && isPath(word));
  if (paths.length > 0)
    return paths.flatMap((word) => scope.locate(word, scope.folder)).flatMap(foldersUnder);
  if (!isGit) return isPiped && command.program === "rg" ? [] : [...scope.folders];
  if (operands.length > 0 && operands.every((word) => word.includes(":"))) return [];
  return command.operands[0] === "grep" ? [...scope.folders] : scope.folders.map(repositoryOf);
}

/** Filters let through what any one of them matches, less what those that start with `!` match. */
function rulesOutMarkdown(filters: readonly string[]): boolean {
  const included = filters.filter((glob) => !EXCLUSION.test(glob));
  if (included.length > 0) return included.every(namesOtherFiles);
  return filters.some((glob) => /^(\*\*\/)?\*\.(md|markdown)$/.test(glob.replace(EXCLUSION, "")));
}

/** The folder that a search of this path goes through. A file that is named is a read instead. */
function foldersUnder(path: string): string[] {
  if (isFolder(path)) return [path];
  const wildcard = path.search(/[*?]/);
  if (wildcard >= 0) return namesOtherFiles(path) ? [] : [dirname(path.slice(0, wildcard + 1))];
  return extname(path) || existsSync(path) ? [] : [path];
}

function namesOtherFiles(glob: string): boolean {
  const ending = /\.(\w[\w+]*|\{[\w,]+\}|\[\w+\]\w*)[*?]?$|\{(\*\.\w+,?)+\}$/.exec(glob)?.[0];
  return ending !== undefined && !MARKDOWN.test(ending) && !/^\.md?[*?]$/.test(ending);
}
