/** The files that one command shows, changes, downloads or lists, as it names them. */
import { posix } from "node:path";
import type { Command } from "./command.ts";
import { splitProgram } from "./programs.ts";
import {
  BLIND_SUBCOMMANDS,
  CLONING,
  COPYING,
  DOWNLOADING,
  EDITING,
  OUTPUT_FOLDER_OPTIONS,
  OUTPUT_OPTIONS,
} from "./tables/files.ts";
import { FOLDER_OPTIONS } from "./tables/options.ts";
import { BLIND } from "./tables/programs.ts";
import { lists } from "./tables/table.ts";

/** Options whose value is a file that is read. Those of searches are patterns and filters instead. */
const INPUT_OPTION = /^(-f|--([\w-]+-)?(file|from|input|config))$/;

export function shownBy(command: Command): string[] {
  const { program, options } = command;
  if (program === "plankeep") return command.values("--file --from");
  if (BLIND.has(program) || command.isIn(BLIND_SUBCOMMANDS)) return [];
  const inputs = options.flatMap(({ name, value }) => (value && INPUT_OPTION.test(name) ? value : []));
  const copy = copiedBy(command);
  if (copy) return copy.sources;
  if (program === "tee") return [];
  const [, files] = splitProgram(command, command.operands.slice(program === "git" ? 1 : 0));
  // git names a file as `HEAD:path`, and dd as `if=path`.
  return [...files, ...inputs].map((word) => word.replace(program === "git" ? /^[^:]*:(\d:)?/ : /^if=/, ""));
}

export function changedBy(command: Command, isFolder: (word: string) => boolean): string[] {
  const copy = copiedBy(command);
  if (copy) {
    const { sources, target, intoFolder } = copy;
    const inside = sources.map((source) => posix.join(target, posix.basename(source)));
    return [
      ...(intoFolder || isFolder(target) ? inside : [target]),
      ...(command.words.includes("mv") ? sources : []),
    ];
  }
  const editing = command.lookUp(EDITING);
  if (editing && command.has(editing.row)) return splitProgram(command, editing.rest)[1];
  if (command.program === "dd") return command.operands.flatMap((word) => /^of=(.+)/.exec(word)?.[1] ?? []);
  if (/^(tee|sponge|patch)$/.test(command.program)) return command.operands;
  if (command.program === "unzip") return command.values("-d");
  // An archive is unpacked in the folder that `-C` has already led to.
  if (command.program === "tar") return command.has("-C --directory") ? ["."] : [];
  return downloadedBy(command);
}

export function patchedBy({ program, operands: [first] }: Command, input: string | undefined): string[] {
  if (!/^(apply_?patch|patch)$/.test(program) && !(program === "git" && first === "apply")) return [];
  const patch = input ?? first ?? "";
  const headers = patch.matchAll(
    /^(?:\*\*\* (?:(?:Add|Update|Delete) File|Move to): |\+\+\+ (?:b\/)?)(.+)$/gm,
  );
  return Array.from(headers, ([, path = ""]) => path.trim());
}

export function copiedBy(
  command: Command,
): { sources: string[]; target: string; intoFolder: boolean } | undefined {
  const operands = command.lookUp(COPYING)?.rest;
  const [folder] = command.values("-t --target-directory");
  const target = folder ?? operands?.pop();
  if (!operands || target === undefined) return undefined;
  const intoFolder = folder !== undefined || operands.length > 1 || /(^\.|\/)$/.test(target);
  return { sources: operands, target, intoFolder };
}

function downloadedBy(command: Command): string[] {
  const { program, operands } = command;
  const [repository, folder] = command.lookUp(CLONING)?.rest ?? [];
  if (repository) return [folder ?? posix.basename(repository.replace(/^.*:/, ""), ".git")];
  if (!OUTPUT_OPTIONS.has(program)) return [];

  const [into] = command.values(program === "curl" ? "--output-dir" : OUTPUT_FOLDER_OPTIONS);
  const named = command.values(OUTPUT_OPTIONS.get(program));
  if (named.length > 0) return named.map((name) => (into ? posix.join(into, name) : name));
  if (program === "gh")
    return operands[1] === "download" ? (into ? [into] : command.values("-p --pattern -n --name")) : [];
  if (!command.has(DOWNLOADING.get(program))) return [];
  return operands.map((address) => {
    const [host = "", ...path] = address.replace(/^\w+:\/\/|[?#].*/g, "").split("/");
    const isMirror = program.startsWith("wget") && command.has("-r -m --recursive --mirror");
    return posix.join(into ?? "", isMirror ? host : path.at(-1) || "index.html");
  });
}

/** Files whose names it prints, which a later command may then be handed. */
export function listedBy(command: Command): string[] {
  const { program, operands, args } = command;
  if (program === "find") {
    const sought = args.flatMap((arg, index) =>
      /^-i?(name|path)$/.test(args[index - 1] ?? "") &&
      !/^(!|-not)$/.test(args[index - 2] ?? "") &&
      args[index + 1] !== "-prune"
        ? posix.basename(arg)
        : [],
    );
    const start = args.findIndex((arg) => /^[-(!]/.test(arg));
    const folders = start === 0 ? ["."] : args.slice(0, start < 0 ? undefined : start);
    return folders.flatMap((folder) =>
      (sought.length > 0 ? sought : ["*"]).map((name) => `${folder}/**/${name}`),
    );
  }
  if (program.startsWith("fd")) {
    const endings = command.values("-e --extension").map((ending) => `.${ending}`);
    return (endings.length > 0 ? endings : [""]).map((ending) => `**/*${operands[0] ?? ""}*${ending}`);
  }
  if (program === "git" && operands[0] === "ls-files") return operands.slice(1).map((path) => `**/${path}`);
  return /^(ls|echo|printf|realpath)$/.test(program) ? operands : [];
}

/** The folder that an option makes it work in. git reads such options only before its subcommand. */
export function workFolderOf({ program, options }: Command): string | undefined {
  const row = FOLDER_OPTIONS.get(program);
  return options.findLast(({ name, after }) => lists(row, name) && (program !== "git" || after === 0))?.value;
}
