import { pathToFileURL } from "node:url";
import { commandsWhere } from "../actions/table.ts";
import { type Machine, type Program, programPath } from "../machine.ts";
import type { Payload } from "./payload.ts";

/** How hooks reach us: a server that stays up, or a process for each event. A host with no server ignores it. */
export type EntryKind = "resident" | "command";

/** What a host's declarations are made from, whether for `install` or for the packed package. */
export interface Materials {
  readonly skill: string;
  /** The typed commands, by name. */
  readonly commands: Readonly<Record<string, string>>;
  /** The variables by which an entry knows that an agent started its host. */
  readonly agentSigns: readonly string[];
}

/** Where and with what plankeep is being installed. */
export interface Site extends Materials {
  readonly machine: Machine;
  readonly scope: "user" | "project";
  /** The host's folder for this scope, such as `~/.claude` or `<project>/.claude`. */
  readonly dir: string;
  readonly entry: EntryKind;
  /** Git tracks a file that we write to, so our hooks will also run on machines that lack plankeep. */
  readonly isShared: boolean;
  /** Files that make `plankeep` a command, for a folder on the agent's PATH. */
  readonly launchers: Readonly<Record<string, string>>;
}

/** Everything that an install consists of. Paths are relative to the host's folder. */
export interface Setup {
  /** Files that are ours alone. One that starts with `#!` is made executable. */
  readonly files: Readonly<Record<string, string>>;
  /** What a hook of ours may have put in one of those instead. It is as good. */
  readonly standIns?: Readonly<Record<string, string>>;
  /** Empty folders that the host makes for this install and never removes, by their full paths. */
  readonly hostFolders?: readonly string[];
  /** Our entries in JSON and TOML files that the user has a say in too. */
  readonly entries: Readonly<Record<string, readonly Entry[]>>;
  /** How `doctor` starts each installed entry. */
  readonly probes: readonly Probe[];
  /** What is left for the user to do. */
  readonly nextStep?: string;
}

/** The packed package as a plugin, which a host installs from a marketplace. */
export interface PackagedPlugin {
  /** What the build adds to the package. `manifest` has the fields that every host's manifest shares. */
  files(materials: Materials, manifest: object): Record<string, string>;
  /** The package's folder, if the host has installed it. */
  installedAt(machine: Machine, read: ReadConfig): string | undefined;
  /** Whether the host has it at all, even disabled or for another project. */
  isAnywhere(machine: Machine, read: ReadConfig): boolean;
  probes(root: string): Probe[];
  /** With both in place only one runs. Whether that is the plugin, and not what `install` wrote. */
  readonly comesFirst: boolean;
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

/** Something about a host that stops our server, what `install` writes, or a marketplace's plugin as well. */
export interface Obstacle extends Problem {
  readonly stops: "resident" | "install" | "all";
  /** The installed hooks have met it, and deliver all the same. */
  readonly isWorkedAround?: boolean;
}

/** A JSON or TOML file's content, empty if there is no such file. */
export type ReadConfig = (file: string) => Payload;

/** An item in the list at `path`, or else the value at `path`. */
export interface Entry {
  readonly path: readonly (string | number)[];
  readonly value: unknown;
  readonly inList?: boolean;
}

/** A change to what a host has recorded in one of its configs. */
export interface RecordEdit {
  readonly file: string;
  readonly remove: readonly Entry["path"][];
  readonly add: readonly Entry[];
}

export const RESIDENT_TOOL = "hook";
export const HOOK_TIMEOUT_SECONDS = 20;

export const BOOKKEEPING = commandsWhere(({ bookkeeping }) => bookkeeping);

/** A version that is not known is given the benefit of the doubt. */
export function isOlder(version: string | undefined, needed: string | undefined): boolean {
  return Boolean(version && needed && version.localeCompare(needed, "en", { numeric: true }) < 0);
}

export function listItem(path: Entry["path"], value: unknown): Entry {
  return { path, value, inList: true };
}

/** One narrow permission rule per subcommand, in the form that `rule` gives. */
export function bookkeepingRules(rule: (subcommand: string) => string): Entry[] {
  return BOOKKEEPING.map((subcommand) => listItem(["permissions", "allow"], rule(subcommand)));
}

export function skillFiles(site: Site): Record<string, string> {
  return { "skills/plankeep/SKILL.md": site.skill, ...commandFiles(site) };
}

/** `approve` is left out, since it needs a host that shows who typed it. */
export function commandFiles(
  { commands: { approve, ...commands } }: Site,
  folder = "commands",
): Record<string, string> {
  return under(`${folder}/plankeep-`, commands, ".md");
}

export function under(
  prefix: string,
  files: Readonly<Record<string, string>>,
  suffix = "",
): Record<string, string> {
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [prefix + name + suffix, text]));
}

export function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** A plugin that only points to the stable copy, so that an upgrade has one place to refresh. */
export function pluginFile({ machine }: Site, program: Program): string {
  return `export { default } from ${JSON.stringify(pathToFileURL(programPath(machine, program)))};\n`;
}
