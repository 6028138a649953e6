import { existsSync } from "node:fs";
import type { Command } from "./command.ts";
import { splitProgram } from "./programs.ts";
import { repositoryOf, type Scope } from "./scope.ts";
import { EXCLUSION, foldersUnder, rulesOutMarkdown } from "./search-paths.ts";
import { SEARCHING, SUMMARY_OPTIONS } from "./tables/files.ts";

/** The folders from which a diff or a wide search may print lines of Markdown. */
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
