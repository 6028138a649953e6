import { dirname, join } from "node:path";
import type { Machine } from "../../machine.ts";
import { fields } from "../payload.ts";
import type { Problem, ReadConfig, Site } from "../setup.ts";

export const TRUST_STEP =
  "Start Codex, and trust plankeep's hooks when it asks or under /hooks. Until you do, it skips them in silence.";

export function userDir({ env, home }: Machine): string {
  return env.CODEX_HOME || join(home, ".codex");
}

/** Codex records trust in the user's config, under each hook's file, event and position (0.177.4). */
export function diagnose({ machine, dir, scope }: Site, read: ReadConfig): Problem[] {
  const config = read(join(userDir(machine), "config.toml"));
  if (scope === "project" && fields(fields(config.projects)[dirname(dir)]).trust_level !== "trusted") {
    return [
      {
        cause: "Codex does not trust this project.",
        fix: "Start Codex here, and trust the folder when it asks.",
      },
    ];
  }
  const file = join(dir, "hooks.json");
  const state = fields(fields(config.hooks).state);
  const untrusted = Object.entries(fields(read(file).hooks)).flatMap(([event, groups]) => {
    const group = Object.values(fields(groups)).findIndex((each) =>
      JSON.stringify(each).includes("plankeep"),
    );
    const snakeCase = event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
    const { trusted_hash, enabled } = fields(state[`${file}:${snakeCase}:${group}:0`]);
    return group < 0 || (trusted_hash && enabled !== false) ? [] : event;
  });
  return untrusted.length > 0
    ? [{ cause: `Hooks not trusted: ${untrusted.join(", ")}.`, fix: TRUST_STEP }]
    : [];
}
