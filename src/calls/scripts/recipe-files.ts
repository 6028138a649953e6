/** Reads each task runner's file into the same shape. */
import { bestEffort } from "../../error.ts";
import { COMMAND_FIELDS, MAKE_DEFAULTS, NEED_FIELDS, type Runner } from "../tables/runners.ts";

export interface Recipe {
  /** Each runs in a shell of its own. */
  readonly lines: string[];
  readonly needs: string[];
  readonly folder?: string;
}
type Recipes = Map<string, Recipe>;
/** The text of a file beside the runner's: empty if there is none, and `undefined` if it is unreadable. */
type Load = (path: string) => string | undefined;

/** What runs when no recipe is named. */
export const DEFAULT_RECIPE = "default";
const MAX_INCLUDE_DEPTH = 3;
const MAX_EXPANSIONS = 8;
const MAX_LINE_LENGTH = 64 * 1024;

/** `undefined` if the file cannot be read. `settings` are the `NAME=value` words of the command line. */
export async function readRecipes(
  runner: Runner,
  file: string,
  load: Load,
  settings: readonly string[],
  args: readonly string[],
): Promise<Recipes | undefined> {
  const text = load(file);
  if (text === undefined) return undefined;
  if (runner.format === "make") return bestEffort(() => readMakefile(withIncludes(text, load), settings));
  if (runner.format === "just") return bestEffort(() => readJustfile(withIncludes(text, load), args));
  const parse = await parserFor(runner);
  return bestEffort(() =>
    runner.format === "hooks" ? readHooks(parse(text)) : readTasks(parse(text), runner),
  );
}

async function parserFor({ format }: Runner): Promise<(text: string) => unknown> {
  if (format === "toml") return (await import("smol-toml")).parse;
  if (format === "json") return (await import("jsonc-parser")).parse;
  const { parse } = await import("yaml");
  return (text) => parse(text, { logLevel: "error" });
}

/** Throws if an included file cannot be read, or if includes go round. */
function withIncludes(text: string, load: Load, depth = 0): string {
  const include = (path: string) => {
    const included = depth < MAX_INCLUDE_DEPTH ? load(path.replace(/["']/g, "")) : undefined;
    if (included === undefined) throw new RangeError(`Cannot include ${path}`);
    return withIncludes(included, load, depth + 1);
  };
  return text
    .replace(/\\\n\s*/g, " ")
    .replace(/^(?:[-s]?include|import\??) +(.+)$/gm, (_, paths: string) =>
      paths.split(/\s+/).map(include).join("\n"),
    );
}

function readMakefile(text: string, settings: readonly string[]): Recipes {
  const variables = new Map(Object.entries(MAKE_DEFAULTS));
  const definitions = [
    ...text.matchAll(/^(?:export +|override +)?([\w.-]+)[ \t]*([:?+]*)=[ \t]*([^#\n]*)/gm),
  ];
  for (const [, name = "", kind, value = ""] of definitions)
    variables.set(name, kind === "+" ? `${variables.get(name) ?? ""} ${value}` : value.trim());
  for (const [, name = "", body = ""] of text.matchAll(/^define +([\w-]+).*\n([\s\S]*?)^endef/gm))
    variables.set(name, body);
  for (const [name = "", value = ""] of settings.map((word) => word.split(/=(.*)/s)))
    variables.set(name, value);

  const expand = (line: string) => {
    let result = line.replaceAll("$$", "\0");
    for (let round = 0; round < MAX_EXPANSIONS && result.length < MAX_LINE_LENGTH; round++)
      result = result.replace(
        /\$[({](?:call )?([\w.-]+)(?:,[^()]*)?[)}]/g,
        (_, name) => variables.get(name) ?? `$${name}`,
      );
    return result
      .replace(/\$\(shell /g, "$(")
      .replace(
        /\$\((?:[\w-]+:|(?:wildcard|patsubst|subst|addprefix|addsuffix|filter|filter-out|foreach|dir|notdir|abspath|if|or|strip|firstword|lastword|error|info|warning) )/g,
        "$(: ",
      )
      .replace(/\$\([@<^][DF]\)|\$[@<^*?]/g, "$target")
      .replaceAll("\0", "$");
  };

  const recipes: Recipes = new Map();
  let current: Recipe[] = [];
  for (const line of text.split("\n")) {
    const [, targets, needs = "", inline] =
      /^([^\s#=][^#=]*?)::?(?!:?=)([^#;=]*)(?:;(.*)|#.*)?$/.exec(line) ?? [];
    if (targets !== undefined) {
      current = expand(targets)
        .trim()
        .split(/\s+/)
        .map((name) => recipeIn(recipes, name));
      for (const recipe of current)
        recipe.needs.push(
          ...expand(needs)
            .split(/[\s|]+/)
            .filter(Boolean),
        );
    }
    const command = line.startsWith("\t") ? line : inline;
    if (command) for (const recipe of current) recipe.lines.push(expand(command).replace(/^[\s@+-]+/gm, ""));
  }
  // A target with no rule of its own may be made by any pattern rule.
  const names = [...recipes.keys()];
  const patterns = names.filter((name) => name.includes("%"));
  for (const { needs } of recipes.values())
    if (needs.some((name) => !recipes.has(name))) needs.push(...patterns);
  const first = variables.get(".DEFAULT_GOAL") ?? names.find((name) => !/^\.|%/.test(name));
  if (first) recipeIn(recipes, DEFAULT_RECIPE).needs.push(first);
  return recipes;
}

function readJustfile(text: string, args: readonly string[]): Recipes {
  const settings = text.matchAll(/^(?:export +)?([\w-]+) *:= *(?:["'](.*)["']|`(.*)`)\s*$/gm);
  const variables = new Map(Array.from(settings, ([, name, value, line]) => [name, value ?? `$(${line})`]));
  const recipes: Recipes = new Map();
  for (const [, name = "", parameters = "", needs = "", body = ""] of text.matchAll(
    /^@?([\w-]+)((?: +[^\s:"']+(?:"[^"]*"|'[^']*')?)*) *:(?!=)([^#\n]*).*((?:\n(?:[ \t].*)?$)*)/gm,
  )) {
    const lines = body
      .replace(
        /\{\{\s*(.*?)\s*\}\}/g,
        (_, key) =>
          variables.get(key) ?? (parameters.includes(key) && args.length > 0 ? args.join(" ") : "$value"),
      )
      .replace(/^\s+/gm, "");
    if (recipes.size === 0 && name !== DEFAULT_RECIPE) recipeIn(recipes, DEFAULT_RECIPE).needs.push(name);
    recipes.set(name, {
      lines: lines.startsWith("#!") ? [lines] : [lines.replace(/^[@-]+/gm, "")],
      needs: needs.replace(/\(([\w-]+)[^)]*\)/g, "$1").match(/[\w-]+/g) ?? [],
    });
  }
  for (const [, alias = "", name = ""] of text.matchAll(/^alias +([\w-]+) *:= *([\w-]+)/gm))
    recipeIn(recipes, alias).needs.push(name);
  return recipes;
}

/** A task is a command, a list of steps, or a table whose fields hold commands and other tasks' names. */
function readTasks(document: unknown, { keys = "" }: Runner): Recipes {
  const recipes: Recipes = new Map();
  const variables = fieldsOf(fieldsOf(document).vars);
  const fill = (line: string) =>
    line.replace(/\{\{\s*(?:vars)?\.?(.*?)\s*\}\}/g, (_, key) =>
      typeof variables[key] === "string" ? variables[key] : "$value",
    );
  const collect = (value: unknown, recipe: Recipe, into: string[]): void => {
    if (Array.isArray(value)) for (const item of value) collect(item, recipe, into);
    // Composer writes `@php` for the program, and `@name` for another script.
    else if (typeof value === "string" && /^@(?!php |composer )/.test(value))
      recipe.needs.push(value.slice(1));
    else if (typeof value === "string") into.push(fill(value.replace(/^@/, "")));
    else {
      const fields = fieldsOf(value);
      for (const field of COMMAND_FIELDS) if (field in fields) collect(fields[field], recipe, recipe.lines);
      for (const field of NEED_FIELDS) if (field in fields) collect(fields[field], recipe, recipe.needs);
      // Anything else that runs, such as a Python function, is a program that nobody knows.
      for (const field of ["script", "call", "file"])
        if (field in fields) collect(fields[field], recipe, recipe.lines);
    }
  };
  for (const path of keys.split(" ")) {
    const tasks = path.split(".").reduce((value, key) => fieldsOf(value)[key], document);
    for (const [name, task] of Object.entries(fieldsOf(tasks))) {
      const { dir } = fieldsOf(task);
      const recipe: Recipe = { lines: [], needs: [], folder: typeof dir === "string" ? dir : undefined };
      collect(task, recipe, recipe.lines);
      recipes.set(name, recipe);
    }
  }
  return recipes;
}

/** Every command of a git hook manager's own. Hooks from other repositories are installed checkers. */
function readHooks(document: unknown): Recipes {
  const linesIn = (value: unknown): string[] =>
    Object.entries(fieldsOf(value)).flatMap(([key, each]) =>
      typeof each !== "string"
        ? linesIn(each)
        : /^(entry|run)$/.test(key) && !/^(fail|pygrep)$/.test(String(fieldsOf(value).language))
          ? each
          : [],
    );
  return new Map([[DEFAULT_RECIPE, { lines: linesIn(document), needs: [] }]]);
}

function recipeIn(recipes: Recipes, name: string): Recipe {
  const recipe = recipes.get(name) ?? { lines: [], needs: [] };
  recipes.set(name, recipe);
  return recipe;
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}
