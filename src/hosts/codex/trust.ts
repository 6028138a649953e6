import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { fields, type Payload, text } from "../payload.ts";
import type { Problem, ReadConfig, Site } from "../setup.ts";
import { userConfig } from "./settings.ts";

export const TRUST_STEP =
  "Start Codex, and trust plankeep's hooks when it asks or under /hooks. Until you do, it skips them in silence.";

/** Trust is a hash of each hook as Codex understands it, so only Codex can say for sure. */
export async function diagnose(site: Site, read: ReadConfig): Promise<Problem[]> {
  const { machine, dir, scope } = site;
  const config = read(userConfig(machine));
  if (scope === "project" && fields(fields(config.projects)[dirname(dir)]).trust_level !== "trusted") {
    return [
      {
        cause: "Codex does not trust this project.",
        fix: "Start Codex here, and trust the folder when it asks.",
      },
    ];
  }
  const file = join(dir, "hooks.json");
  const declared = fields(read(file).hooks);
  const listing = await (await import("./app-server.ts")).listHooks(machine);
  if (!listing) return asProblems(neverTrusted(file, declared, fields(fields(config.hooks).state)));

  const isOurs = (hook: Payload) =>
    mentionsUs(declared)
      ? isSameFile(text(hook.sourcePath), file) && mentionsUs({ ...hook, key: "", sourcePath: "" })
      : mentionsUs(hook.pluginId ?? "");
  const hooks = Object.values(fields(listing.hooks)).map(fields).filter(isOurs);
  if (hooks.length === 0) {
    const cause = ["Codex loads none of plankeep's hooks.", ...Object.values(fields(listing.warnings))].join(
      " ",
    );
    return [{ cause, fix: "Mend what it names, then run `plankeep install codex`." }];
  }
  const skipped = hooks.filter(({ trustStatus, enabled }) => !enabled || trustStatus !== "trusted");
  return asProblems(skipped.map(({ eventName }) => String(eventName)));
}

/** With no `codex` on PATH, as under its desktop app. It keeps trust by file, event and position (0.177.4). */
function neverTrusted(file: string, declared: Payload, state: Payload): string[] {
  return Object.entries(declared).flatMap(([event, groups]) => {
    const group = Object.values(fields(groups)).findIndex(mentionsUs);
    const snakeCase = event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
    const isTrusted = [file, join(realpathSync(dirname(file)), "hooks.json")].some((path) => {
      const { trusted_hash, enabled } = fields(state[`${path}:${snakeCase}:${group}:0`]);
      return trusted_hash && enabled !== false;
    });
    return group < 0 || isTrusted ? [] : event;
  });
}

function asProblems(events: readonly string[]): Problem[] {
  return events.length > 0 ? [{ cause: `Hooks not trusted: ${events.join(", ")}.`, fix: TRUST_STEP }] : [];
}

function mentionsUs(value: unknown): boolean {
  return JSON.stringify(value).includes("plankeep");
}

function isSameFile(one: string | undefined, other: string): boolean {
  return one !== undefined && existsSync(one) && realpathSync(one) === realpathSync(other);
}
