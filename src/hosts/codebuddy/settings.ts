import { join } from "node:path";
import type { Machine } from "../../machine.ts";
import { hooksSwitchedOff, settingsFiles } from "../settings.ts";
import type { Obstacle, ReadConfig } from "../setup.ts";

export function userDir({ env, home }: Machine): string {
  return env.CODEBUDDY_CONFIG_DIR || join(home, ".codebuddy");
}

export function obstacles(machine: Machine, project: string | undefined, read: ReadConfig): Obstacle[] {
  const files = settingsFiles(userDir(machine), project && join(project, ".codebuddy"));
  return hooksSwitchedOff(files.map((file) => ({ file, values: read(file) })));
}
