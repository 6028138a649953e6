/** Judges `make`, `just`, `mise run` and their kin by the recipes that they would run. */
import { dirname, resolve } from "node:path";
import type { Command } from "../command.ts";
import type { Scope } from "../scope.ts";
import type { Shell } from "../shell.ts";
import {
  CUSTOMARY_RECIPE,
  LISTING_OPTIONS,
  MISE_TASK_FOLDERS,
  RUNNERS,
  RUNS_PROGRAMS,
} from "../tables/runners.ts";
import { DEFAULT_RECIPE, type Recipe, readRecipes } from "./recipe-files.ts";
import { findUp, isFile, isNew, textOf } from "./sources.ts";

export async function runRecipes(shell: Shell, command: Command, scope: Scope): Promise<void> {
  const { row: runner, depth = 0, rest = [] } = command.lookUp(RUNNERS) ?? {};
  const { program } = command;
  const [, ...args] = command.from(depth);
  if (!runner || (runner.takesMany ? command : command.without(args)).has(LISTING_OPTIONS)) return;
  const settings = rest.filter((word) => word.includes("="));
  // A number is the value of `-j`.
  const operands = rest.filter((word) => !/=|^(\d+|\$\(.*\))$/.test(word));
  const names = runner.format === "hooks" ? [] : operands.slice(0, runner.takesMany ? undefined : 1);
  const cannotRead = () =>
    shell.exposes([program, ...command.operands.slice(0, depth), ...names].join(" "), true);

  const [given] = command.values(runner.fileOptions);
  const file = given === undefined ? findUp(shell, scope.folder, runner.files) : scope.locate(given).at(-1);
  const folder = file === undefined || given ? scope.folder : dirname(file).replace(/[/\\]\.config$/, "");
  const load = (path: string) =>
    isFile(shell, resolve(folder, path)) ? textOf(shell, resolve(folder, path)) : "";
  const recipes = file ? await readRecipes(runner, file, load, settings, args) : new Map<string, Recipe>();
  if (!recipes || (given && !file)) return cannotRead();

  // Further operands may be recipes too.
  const pending = [
    ...(names.length > 0 ? names : [DEFAULT_RECIPE]),
    ...operands.filter((name) => recipes.has(name)),
  ];
  for (const name of pending) {
    const recipe = recipes.get(name) ?? (program === "mise" ? miseTaskFile(shell, folder, name) : undefined);
    if (recipe) {
      if (!isNew(shell, program, folder, name, ...args)) continue;
      pending.push(...recipe.needs);
      for (const line of recipe.lines)
        await runLine(shell, line, scope.child(resolve(folder, recipe.folder ?? "")));
    } else if (RUNS_PROGRAMS.test(program)) await shell.run(command.from(depth), scope);
    else {
      // To make, a name with no rule is a file.
      const isHarmless =
        name === DEFAULT_RECIPE || (file ? runner.format === "make" : CUSTOMARY_RECIPE.test(name));
      if (!isHarmless) cannotRead();
    }
  }
}

/** A recipe that starts with `#!` is a script for that interpreter. */
function runLine(shell: Shell, line: string, scope: Scope): Promise<void> {
  const interpreter = /^#!\s*(?:\S*\/env\s+(?:-S\s+)?)?(\S+)/.exec(line)?.[1];
  return interpreter ? shell.run([interpreter], scope, { text: line }) : shell.source(line, scope);
}

/** mise also keeps tasks as scripts, with what they need in a comment. */
function miseTaskFile(shell: Shell, folder: string, name: string): Recipe | undefined {
  const stems = MISE_TASK_FOLDERS.map((each) => `${each}/${name.replaceAll(":", "/")}`);
  const path = findUp(shell, folder, stems.map((stem) => `${stem} ${stem}.sh ${stem}/_default`).join(" "));
  if (path === undefined) return undefined;
  const lists = textOf(shell, path)?.match(/(?<=MISE\]? +depends\w* *= *).*/g) ?? [];
  return { lines: [`'${path}'`], needs: lists.flatMap((list) => list.match(/[\w:*-]+/g) ?? []) };
}
