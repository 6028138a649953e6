import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { fields, type Payload, text } from "../payload.ts";
import type { Entry, Problem, ReadConfig, RecordEdit, Site } from "../setup.ts";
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

/** With no `codex` on PATH, as under its desktop app. */
function neverTrusted(file: string, declared: Payload, state: Payload): string[] {
  const isTrusted = ({ position }: Placed) =>
    namesOf(file).some((name) => {
      const { trusted_hash, enabled } = fields(state[`${name}:${position}`]);
      return trusted_hash && enabled !== false;
    });
  return placed(declared)
    .filter((each) => mentionsUs(each.hook) && !isTrusted(each))
    .map(({ event }) => event);
}

/** Its trust in a hook that we remove goes. That in the user's later hooks moves up with them, or they would stop in silence. */
export function mendRecords(
  { machine, dir }: Site,
  before: ReadConfig,
  after: ReadConfig,
): RecordEdit | undefined {
  const file = join(dir, "hooks.json");
  const [was, kept] = [placed(fields(before(file).hooks)), placed(fields(after(file).hooks))];
  if (kept.length >= was.length) return undefined;
  const state = fields(fields(before(userConfig(machine)).hooks).state);
  const pathOf = (key: string) => ["hooks", "state", key];
  const [remove, add]: [Entry["path"][], Entry[]] = [[], []];
  for (const { event, hook, position } of was) {
    const index = kept.findIndex((each) => each.event === event && isDeepStrictEqual(each.hook, hook));
    const now = index < 0 ? undefined : kept.splice(index, 1)[0]?.position;
    for (const name of now === position ? [] : namesOf(file)) {
      const value = state[`${name}:${position}`];
      if (value) remove.push(pathOf(`${name}:${position}`));
      if (value && now) add.push({ path: pathOf(`${name}:${now}`), value });
    }
  }
  const isEmptied = remove.length > 0 && remove.length === Object.keys(state).length;
  return { file: userConfig(machine), remove: isEmptied ? [["hooks", "state"]] : remove, add };
}

interface Placed {
  readonly event: string;
  readonly hook: unknown;
  /** Codex keeps trust by file, and by this (0.177.4). */
  readonly position: string;
}

function placed(declared: Payload): Placed[] {
  return Object.entries(declared).flatMap(([event, groups]) => {
    const snakeCase = event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
    return Object.entries(fields(groups)).flatMap(([group, each]) =>
      Object.entries(fields(fields(each).hooks)).map(([index, hook]) => ({
        event,
        hook,
        position: `${snakeCase}:${group}:${index}`,
      })),
    );
  });
}

function namesOf(file: string): string[] {
  return [...new Set([file, join(realpathSync(dirname(file)), "hooks.json")])];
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
