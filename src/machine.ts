import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, sep } from "node:path";
import { bestEffort } from "./error.ts";

export type Env = Readonly<Record<string, string | undefined>>;

export interface Agent {
  readonly kind: "agent";
  /** Known where its shell names it, or it alone has claimed the command. */
  readonly conversation?: string;
  /** The conversations that have claimed the command, if there are several. */
  readonly rivals?: readonly string[];
}

export type Caller =
  | Agent
  /** Someone at a terminal that is no agent's, with the words that they typed. */
  | { readonly kind: "person"; readonly typed: readonly string[] };

/** The surroundings of a run. They are passed in, so that tests and the demo can supply their own. */
export interface Machine {
  readonly env: Env;
  readonly home: string;
  readonly cwd: string;
  /** Milliseconds since the epoch. */
  now(): number;
  /** Who runs this command, where that can be told. */
  readonly caller?: Caller;
  /** Puts off a chore until the host has its reply. Only a resident process can, and its next event waits. */
  later?(chore: () => unknown): void;
  /** By default the one that we run on. */
  readonly platform?: NodeJS.Platform;
  /** Our package's folder, when a host runs it as a plugin from a marketplace. */
  readonly pluginDir?: string;
}

export function thisMachine(): Machine {
  const { env } = process;
  // The working folder may have been removed. A hook has its folder from the host, and a command says so.
  return { env, home: homeIn(env), cwd: bestEffort(() => process.cwd()) ?? "", now: Date.now };
}

export function homeIn(env: Env): string {
  // `homedir` gives the same, once its module is loaded.
  return (process.platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();
}

export function isWindows({ platform = process.platform }: Machine): boolean {
  return platform === "win32";
}

const XDG_DEFAULTS = { CONFIG: ".config", DATA: `.local${sep}share`, STATE: `.local${sep}state` };

export function xdgDir({ env, home }: Machine, kind: keyof typeof XDG_DEFAULTS): string {
  const chosen = env[`XDG_${kind}_HOME`];
  return chosen && isAbsolute(chosen) ? chosen : home + sep + XDG_DEFAULTS[kind];
}

/** The stable copy of plankeep that installed hooks run from, out of reach of package caches and sandboxes. */
export function copyDir(machine: Machine): string {
  return join(xdgDir(machine, "DATA"), "plankeep");
}

/** Private state. No `join`, which would be a good part of a hook's work. */
export function stateDir(machine: Machine): string {
  return `${xdgDir(machine, "STATE")}${sep}plankeep`;
}

export function launcherPath(machine: Machine): string {
  return join(machine.pluginDir ?? copyDir(machine), "bin", "plankeep");
}

/** A PATH on which `plankeep` is found. */
export function pathWithLauncher(machine: Machine, path = machine.env.PATH): string {
  const folder = dirname(launcherPath(machine));
  return [folder, ...(path?.split(delimiter) ?? []).filter((each) => each !== folder)].join(delimiter);
}

/** The files in `dist` that hosts and shells start. A host's `plugin.ts` is built as `<host>.mjs`. */
export type Program = "plankeep.cjs" | "hook.cjs" | "serve.cjs" | `${string}.mjs`;

export function programPath(machine: Machine, program: Program): string {
  return join(machine.pluginDir ?? copyDir(machine), "dist", program);
}

/**
 * What to type for `plankeep` where it is not on PATH. On Windows no launcher suits every shell: PowerShell may
 * forbid scripts, and a batch file would run what follows an `&` in its arguments.
 */
export function typedCommand(machine: Machine): string {
  return isWindows(machine)
    ? `node ${shellWord(machine, programPath(machine, "plankeep.cjs"))}`
    : shellWord(machine, launcherPath(machine));
}

/**
 * An absolute path as one word, for POSIX shells and PowerShell alike. Each folder is quoted by itself, because
 * PowerShell takes a line that starts with a quote for a string.
 */
export function shellWord(machine: Machine, path: string): string {
  const quoted = (name: string) => {
    if (/^[\w.:@+-]*$/.test(name)) return name;
    return /["$`\\!]/.test(name) ? `'${name.replaceAll("'", `'"'"'`)}'` : `"${name}"`;
  };
  return path
    .split(isWindows(machine) ? /[\\/]/ : "/")
    .map(quoted)
    .join("/");
}
