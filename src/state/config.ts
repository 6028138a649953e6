import { existsSync } from "node:fs";
import type { Machine } from "../machine.ts";
import { type Config, configFile, DEFAULT_CONFIG } from "./settings.ts";

/** Most people have no config, and are spared loading its parser. */
export async function readConfig(machine: Machine): Promise<Config> {
  const file = configFile(machine);
  if (!existsSync(file)) return DEFAULT_CONFIG;
  const { loadConfig } = await import("./config-file.ts");
  return loadConfig(file);
}
