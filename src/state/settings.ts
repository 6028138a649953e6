import { join } from "node:path";
import { type Machine, xdgDir } from "../machine.ts";

export interface Config {
  /** Tools and commands that the user knows to be local. */
  readonly localTools: readonly string[];
  readonly localCommands: readonly string[];
  /** Recite after this many tool calls. */
  readonly reciteEvery: number;
  /** Whether what the user types is kept, to be brought back after compaction. */
  readonly keepWords: boolean;
  /** What is wrong with the file, in which case the defaults apply. */
  readonly problem?: string;
}

export const DEFAULT_CONFIG: Config = { reciteEvery: 10, keepWords: true, localTools: [], localCommands: [] };

/** Only the user has a config. A repository that could extend the allow-list could switch off the seal. */
export function configFile(machine: Machine): string {
  return join(xdgDir(machine, "CONFIG"), "plankeep", "config.json");
}
