/** Judges `npm run` and its kin by the scripts in `package.json`. */
import { dirname, join } from "node:path";
import { bestEffort } from "../../error.ts";
import type { Command } from "../command.ts";
import { type Scope, upFrom } from "../scope.ts";
import type { Shell } from "../shell.ts";
import { CUSTOMARY_RECIPE, SCRIPT_RUNNERS, WORKSPACE_FILTERS, WORKSPACE_OPTIONS } from "../tables/runners.ts";
import { findUp, isFile, isNew, textOf } from "./sources.ts";

interface Package {
  readonly folder: string;
  /** Absent if the file cannot be read. */
  readonly manifest?: {
    readonly name?: unknown;
    readonly scripts?: Record<string, unknown>;
    readonly workspaces?: { readonly packages?: unknown };
  };
}

/** `false` if the command names a file for Bun to run, and no script. */
export async function runPackageScripts(shell: Shell, command: Command, scope: Scope): Promise<boolean> {
  const { program, operands } = command;
  if (program === "yarn" && operands[0] === "workspace") {
    await shell.run(["pnpm", "--filter", ...command.from(1)], scope);
    return true;
  }
  const { row: mode, depth = 0, rest = [] } = command.lookUp(SCRIPT_RUNNERS) ?? {};
  const [first, ...args] = command.from(depth);
  const isForBun = first === undefined || first === "-" || command.without(args).has("-e -p --eval --print");
  if (program === "bun" && isForBun) return false;

  // npm keeps options for itself up to `--`. The others hand on whatever follows the script's name.
  const own = program === "npm" ? command : command.without(args);
  const names =
    mode === "one"
      ? rest.slice(0, 1).map((name) => (name === "t" ? "test" : name))
      : [
          ...rest.filter((name) => name !== "run"),
          ...command.values("-t --target --targets").flatMap((list) => list.split(",")),
        ];
  const nearest = findUp(shell, scope.folder, "package.json");
  const packages =
    nearest === undefined
      ? []
      : mode === "workspace" || own.has(WORKSPACE_OPTIONS)
        ? await workspaceOf(shell, dirname(nearest), mode === "one" ? own.values(WORKSPACE_FILTERS) : [])
        : [packageIn(shell, dirname(nearest))];

  for (const name of names) {
    const passed = mode === "one" ? args.filter((arg) => arg !== "--") : [];
    const ran = [];
    for (const each of packages) ran.push(await runScript(shell, each, name, passed, scope));
    if (ran.includes(true)) continue;
    if (program === "bun" && /[./]/.test(name)) return false;
    if (CUSTOMARY_RECIPE.test(name) && (!nearest || mode === "workspace" || depth === 0)) continue;
    if (mode === "one" && program !== "npm" && (nearest || depth === 0))
      await shell.run([name, ...args], scope);
    // A script that the package does not have is an error, and nothing runs.
    else if (!nearest || depth === 0 || mode === "workspace")
      shell.exposes([program, ...operands.slice(0, depth), name].join(" "), true);
  }
  return true;
}

/** Whether the package has, or may have, such a script. A name may hold stars, as in `run-p "lint:*"`. */
async function runScript(
  shell: Shell,
  { folder, manifest }: Package,
  name: string,
  args: readonly string[],
  scope: Scope,
): Promise<boolean> {
  if (!manifest) {
    shell.exposes(`npm run ${name}`, true);
    return true;
  }
  const scripts = manifest.scripts ?? {};
  const matches = name.includes("*")
    ? (await import("picomatch")).default(name)
    : (each: string) => each === name;
  const found = Object.keys(scripts).filter((each) => matches(each));
  for (const each of found.flatMap((main) => [`pre${main}`, main, `post${main}`])) {
    const line = scripts[each];
    if (typeof line !== "string" || !isNew(shell, folder, line, ...args)) continue;
    const inner = scope.child(folder);
    inner.args = found.includes(each) ? args : [];
    await shell.source(inner.args.length > 0 ? `${line} "$@"` : line, inner);
  }
  return found.length > 0;
}

function packageIn(shell: Shell, folder: string): Package {
  return {
    folder,
    manifest: bestEffort(() => JSON.parse(textOf(shell, join(folder, "package.json")) ?? "")),
  };
}

/** The packages that these filters name, or all of the workspace's if a filter is more than a name. */
async function workspaceOf(shell: Shell, start: string, filters: readonly string[]): Promise<Package[]> {
  const { globSync } = await import("tinyglobby");
  for (const root of upFrom(start)) {
    const globs = await workspaceGlobs(shell, root);
    if (!Array.isArray(globs)) continue;
    const manifests = globSync(
      globs.map((glob) => `${glob}/package.json`),
      { cwd: root, absolute: true, deep: 5, ignore: ["**/node_modules"] },
    );
    const all = [root, ...manifests.map(dirname)].map((folder) => packageIn(shell, folder));
    // A package may be named without its scope.
    const named = filters.map((filter) =>
      all.filter(
        ({ folder, manifest }) =>
          `/${manifest?.name}`.endsWith(`/${filter}`) || folder === join(root, filter),
      ),
    );
    return named.length > 0 && named.every((found) => found.length > 0) ? named.flat() : all;
  }
  return [packageIn(shell, start)];
}

async function workspaceGlobs(shell: Shell, folder: string): Promise<unknown> {
  const pnpm = join(folder, "pnpm-workspace.yaml");
  if (isFile(shell, pnpm)) {
    const { parse } = await import("yaml");
    return bestEffort(() => parse(textOf(shell, pnpm) ?? "", { logLevel: "error" }).packages);
  }
  const { workspaces } = packageIn(shell, folder).manifest ?? {};
  return workspaces?.packages ?? workspaces;
}
