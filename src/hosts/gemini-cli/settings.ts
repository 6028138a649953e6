import { join } from "node:path";
import type { Machine } from "../../machine.ts";
import { fields } from "../payload.ts";
import type { Obstacle, ReadConfig } from "../setup.ts";

/** What `/hooks` calls our hooks, and how its list of disabled ones names them. */
export const HOOK_NAME = "plankeep";

export function userDir({ env, home }: Machine): string {
  return join(env.GEMINI_CLI_HOME || home, ".gemini");
}

export function obstacles(machine: Machine, project: string | undefined, read: ReadConfig): Obstacle[] {
  const layers = [userDir(machine), ...(project ? [join(project, ".gemini")] : [])].map((dir) => {
    const file = join(dir, "settings.json");
    const { enabled, disabled } = fields(read(file).hooksConfig);
    return { file, enabled, listsUs: Object.values(fields(disabled)).includes(HOOK_NAME) };
  });
  const switched = layers.findLast(({ enabled }) => enabled !== undefined);
  if (switched?.enabled === false) {
    const fix = `Remove hooksConfig.enabled from ${switched.file}.`;
    return [{ stops: "all", cause: "All hooks are switched off.", fix }];
  }
  return layers
    .filter(({ listsUs }) => listsUs)
    .map(({ file }) => ({
      stops: "all",
      cause: "plankeep's hooks are switched off.",
      fix: `Remove "${HOOK_NAME}" from hooksConfig.disabled in ${file}.`,
    }));
}
