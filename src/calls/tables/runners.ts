import { table } from "./table.ts";

export type RecipeFormat = "make" | "just" | "json" | "toml" | "yaml" | "hooks";

export interface Runner {
  /** The files that hold its recipes. The nearest folder that has one counts. */
  readonly files: string;
  /** Options that name another such file. */
  readonly fileOptions?: string;
  readonly format: RecipeFormat;
  /** Where in the file its recipes are. */
  readonly keys?: string;
  /** Whether every operand is a recipe. Otherwise the rest are the first one's arguments. */
  readonly takesMany?: boolean;
}

const PYPROJECT = { files: "pyproject.toml", format: "toml" } as const;

export const RUNNERS = table<Runner>({
  "make, gmake": {
    files: "GNUmakefile makefile Makefile",
    fileOptions: "-f --file",
    format: "make",
    takesMany: true,
  },
  just: { files: "justfile Justfile .justfile", fileOptions: "-f --justfile", format: "just" },
  task: {
    files: "Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml Taskfile.dist.yml",
    fileOptions: "-t --taskfile",
    format: "yaml",
    keys: "tasks",
    takesMany: true,
  },
  "mise, mise run, mise r, mise tasks run": {
    files: "mise.toml .mise.toml .config/mise.toml",
    format: "toml",
    keys: "tasks",
  },
  "deno task": { files: "deno.json deno.jsonc", format: "json", keys: "tasks" },
  "composer, composer run, composer run-script": { files: "composer.json", format: "json", keys: "scripts" },
  poe: { ...PYPROJECT, keys: "tool.poe.tasks" },
  "pdm run": { ...PYPROJECT, keys: "tool.pdm.scripts" },
  "hatch run": { ...PYPROJECT, keys: "tool.hatch.envs.default.scripts" },
  "pixi run": { files: "pixi.toml pyproject.toml", format: "toml", keys: "tasks tool.pixi.tasks" },
  "pre-commit, prek": { files: ".pre-commit-config.yaml", format: "hooks" },
  "lefthook run": { files: "lefthook.yml .lefthook.yml lefthook.yaml", format: "hooks" },
});

export const MISE_TASK_FOLDERS = [
  "mise-tasks",
  ".mise-tasks",
  "mise/tasks",
  ".mise/tasks",
  ".config/mise/tasks",
];

/** Runners that take a name which is no recipe for a program. */
export const RUNS_PROGRAMS = /^(pdm|hatch|pixi)$/;

/** Options with which a runner only lists or describes its recipes. */
export const LISTING_OPTIONS = "-n --dry-run --list --list-all --show --summary";

/** The fields of a recipe that hold its commands, and those that name other recipes. */
export const COMMAND_FIELDS = ["cmd", "cmds", "command", "run", "shell", "composite", "defer"];
export const NEED_FIELDS = [
  "deps",
  "depends",
  "depends-on",
  "depends_post",
  "dependencies",
  "sequence",
  "task",
  "ref",
];

/** Programs that run scripts of a `package.json`: in this package, or in each of the workspace's. */
export const SCRIPT_RUNNERS = table<"one" | "many" | "workspace">({
  "npm, npm run, npm run-script, pnpm, pnpm run, yarn, yarn run, bun, bun run": "one",
  "npm-run-all, npm-run-all2, run-s, run-p": "many",
  "turbo, turbo run, lerna run, nx, nx run, nx run-many, nx affected, yarn workspaces foreach, yarn workspaces run":
    "workspace",
});
export const WORKSPACE_FILTERS = "-F -w --filter --workspace";
export const WORKSPACE_OPTIONS = `${WORKSPACE_FILTERS} -r --recursive --workspaces`;

/** With no file of recipes to be found, these names are taken to do what they do everywhere. */
export const CUSTOMARY_RECIPE =
  /^(all|bench|build|check|ci|clean|compile|coverage|dev|e2e|fix|fmt|format|lint|run|test|tests|type-?check|validate|verify)([:_-]|$)/;

export const MAKE_DEFAULTS = { AR: "ar", CC: "cc", CPP: "cc", CXX: "c++", MAKE: "make", RM: "rm" };
