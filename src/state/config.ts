import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Allowances } from "../calls/reading.ts";
import { type Machine, xdgDir } from "../machine.ts";

export interface Config extends Allowances {
  /** Recite after this many tool calls. */
  readonly reciteEvery: number;
  /** What is wrong with the file, in which case the defaults apply. */
  readonly problem?: string;
}

export const DEFAULT_CONFIG: Config = { reciteEvery: 10, localTools: [], localCommands: [] };

/** Only the user has a config. A repository that could extend the allow-list could switch off the seal. */
export function configFile(machine: Machine): string {
  return join(xdgDir(machine, "CONFIG"), "plankeep", "config.json");
}

export async function readConfig(machine: Machine): Promise<Config> {
  const file = configFile(machine);
  if (!existsSync(file)) return DEFAULT_CONFIG;
  const { loadConfig } = await import("./config-file.ts");
  return loadConfig(file);
}
