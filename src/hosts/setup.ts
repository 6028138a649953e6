import { pathToFileURL } from "node:url";
import { commandsWhere } from "../actions/table.ts";
import { launcherPath, type Machine, type Program, programPath, shellWord } from "../machine.ts";
import type { Payload } from "./payload.ts";

/** Where and with what plankeep is being installed. */
export interface Site {
  readonly machine: Machine;
  readonly scope: "user" | "project";
  /** The host's folder for this scope, such as `~/.claude` or `<project>/.claude`. */
  readonly dir: string;
  /** Absolute paths, since a host started from a desktop may have no Node on its PATH. */
  readonly node: string;
  /** Runs the command entry: Node, or Bun on request. */
  readonly runtime: string;
  /** The skill and its commands, ready for this host. */
  readonly skill: string;
  command(name: "plan" | "status" | "approve"): string;
  /** Files that make `plankeep` a command, for a folder on the agent's PATH. */
  readonly launchers: Readonly<Record<string, string>>;
}

/** Everything that an install consists of. Paths are relative to the host's folder. */
export interface Setup {
  /** Files that are ours alone. One that starts with `#!` is made executable. */
  readonly files: Readonly<Record<string, string>>;
  /** Our entries in JSON and TOML files that the user has a say in too. */
  readonly entries: Readonly<Record<string, readonly Entry[]>>;
  /** How `doctor` starts each installed entry. */
  readonly probes: readonly Probe[];
  /** What is left for the user to do. */
  readonly nextStep?: string;
}

export type Probe =
  /** With no `args`, the command is a line for the shell. A `silent` hook guards and says nothing. */
  | {
      readonly kind: "command";
      readonly command: string;
      readonly args?: string[];
      readonly silent?: boolean;
    }
  | { readonly kind: "resident"; readonly command: string; readonly args: string[] }
  /** `call` is the body of a function that plays the host to `plugin` in the folder `cwd`, and returns its text. */
  | { readonly kind: "plugin"; readonly program: Program; readonly call: string };

export interface Problem {
  readonly cause: string;
  readonly fix: string;
}

/** A JSON or TOML file's content, empty if there is no such file. */
export type ReadConfig = (file: string) => Payload;

/** An item in the list at `path`, or else the value at `path`. */
export interface Entry {
  readonly path: readonly (string | number)[];
  readonly value: unknown;
  readonly inList?: boolean;
}

export const RESIDENT_TOOL = "hook";
export const HOOK_TIMEOUT_SECONDS = 20;

export const BOOKKEEPING = commandsWhere(({ bookkeeping }) => bookkeeping);

export function listItem(path: Entry["path"], value: unknown): Entry {
  return { path, value, inList: true };
}

export function hookCommandLine({ machine, runtime }: Site, host: string): string {
  return `${shellWord(runtime)} ${shellWord(programPath(machine, "hook.cjs"))} ${host}`;
}

export function residentServer({ machine, node }: Site, host: string): { command: string; args: string[] } {
  // Events leave little garbage, so a small nursery keeps memory flat at no cost in time.
  return { command: node, args: ["--max-semi-space-size=2", programPath(machine, "serve.cjs"), host] };
}

/** One narrow permission rule per subcommand, in the form that `rule` gives. */
export function bookkeepingRules(rule: (subcommand: string) => string): Entry[] {
  return BOOKKEEPING.map((subcommand) => listItem(["permissions", "allow"], rule(subcommand)));
}

export function launcherWord({ machine }: Site): string {
  return shellWord(launcherPath(machine));
}

export function skillFiles(site: Site): Record<string, string> {
  return { "skills/plankeep/SKILL.md": site.skill, ...commandFiles(site) };
}

export function commandFiles({ command }: Site): Record<string, string> {
  return { "commands/plankeep-plan.md": command("plan"), "commands/plankeep-status.md": command("status") };
}

export function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** A plugin that only points to the stable copy, so that an upgrade has one place to refresh. */
export function pluginFile({ machine }: Site, program: Program): string {
  return `export { default } from ${JSON.stringify(pathToFileURL(programPath(machine, program)))};\n`;
}
