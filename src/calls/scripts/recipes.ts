/** Judges `make`, `just`, `mise run` and their kin by the recipes that they would run. */
import { dirname, resolve } from "node:path";
import type { Command } from "../command.ts";
import type { Scope } from "../scope.ts";
import type { Shell } from "../shell.ts";
import { CUSTOMARY_RECIPE, LISTING_OPTIONS, RUNNERS, RUNS_PROGRAMS } from "../tables/runners.ts";
import { DEFAULT_RECIPE, type Recipe, readRecipes } from "./recipe-files.ts";
import { findUp, isFile, isNew, textOf } from "./sources.ts";

export async function runRecipes(shell: Shell, command: Command, scope: Scope): Promise<void> {
  const found = command.lookUp(RUNNERS);
  if (!found || (!RUNS_PROGRAMS.test(command.program) && command.has(LISTING_OPTIONS))) return;
  const { row: runner, depth, rest } = found;
  const settings = rest.filter((word) => word.includes("="));
  const operands = rest.filter((word) => !word.includes("=") && !/^(\d+|\$\(.*\))$/.test(word));
  const names = runner.format === "hooks" ? [] : operands.slice(0, runner.takesMany ? undefined : 1);
  const [, ...args] = command.from(depth);
  const cannotRead = () =>
    shell.exposes([command.program, ...command.operands.slice(0, depth), ...names].join(" "), true);

  const [given] = command.values(runner.fileOptions);
  const file = given === undefined ? findUp(shell, scope.folder, runner.files) : scope.locate(given).at(-1);
  const load = (path: string) => {
    const full = resolve(dirname(file ?? ""), path);
    return isFile(shell, full) ? textOf(shell, full) : "";
  };
  const recipes =
    file === undefined ? new Map<string, Recipe>() : await readRecipes(runner, file, load, settings, args);
  if (!recipes) return cannotRead();
  const folder =
    file === undefined || given !== undefined ? scope.folder : dirname(file).replace(/\/\.config$/, "");

  const pending = names.length > 0 ? [...names] : [DEFAULT_RECIPE];
  // Further operands may be recipes too.
  pending.push(...operands.filter((name) => recipes.has(name)));
  for (const name of pending) {
    const recipe = recipes.get(name);
    if (!recipe) {
      const script = command.program === "mise" && findUp(shell, folder, miseTaskFiles(name));
      if (script) await shell.run([script, ...args], scope.child(folder));
      else if (RUNS_PROGRAMS.test(command.program)) await shell.run(command.from(depth), scope);
      else if (
        file === undefined
          ? name !== DEFAULT_RECIPE && !CUSTOMARY_RECIPE.test(name)
          : runner.format !== "make" && name !== DEFAULT_RECIPE
      )
        cannotRead();
    } else if (isNew(shell, file ?? "", name, ...args)) {
      pending.push(...recipe.needs);
      for (const line of recipe.lines)
        await runLine(shell, line, scope.child(resolve(folder, recipe.folder ?? "")));
    }
  }
}

/** A recipe that starts with `#!` is a script for that interpreter. */
function runLine(shell: Shell, line: string, scope: Scope): Promise<void> {
  const interpreter = /^#!\s*(?:\S*\/env\s+(?:-S\s+)?)?(\S+)/.exec(line)?.[1];
  return interpreter ? shell.run([interpreter], scope, { text: line }) : shell.source(line, scope);
}

function miseTaskFiles(name: string): string {
  const folders = ["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"];
  return folders
    .flatMap((folder) => ["", ".sh"].map((ending) => `${folder}/${name.replaceAll(":", "/")}${ending}`))
    .join(" ");
}
