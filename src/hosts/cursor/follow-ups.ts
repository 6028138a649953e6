/** A stop hook's follow-up comes back as an unmarked prompt. Only the next stop tells, by its count of follow-ups. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import type { Occurrence } from "../../session/event.ts";
import { conversationFile, readRecord, writeRecord } from "../../state/records.ts";
import { fields, items, type Payload } from "../payload.ts";
import { settingsFiles } from "../settings.ts";
import { promptOf } from "../words.ts";

/** A stop hook may run the tests before it answers. */
const SLOWEST_HOOK_MS = 10 * 60 * 1000;
/** A plugin from a marketplace lies in `cache/<marketplace>/<name>/<version>`. */
const PLUGIN_DEPTH = 4;
const OURS = /\bplankeep\b/;

interface Stops {
  readonly loops: number;
  /** When the turn was completed, until a prompt follows. */
  readonly completedAt?: number;
  readonly isPrompted?: boolean;
  /** Another hook has been seen to follow up. */
  readonly hasRival?: boolean;
}

export function promptAfterStop(
  prompt: unknown,
  id: string,
  workspace: string,
  machine: Machine,
): Occurrence {
  const occurrence = promptOf(prompt);
  const file = stopsFile(machine, id);
  const stops = readRecord<Stops>(file);
  if (occurrence.kind !== "prompt" || !stops) return occurrence;
  const { completedAt, ...rest } = stops;
  writeRecord<Stops>(file, { ...rest, isPrompted: true });
  const isSoon = completedAt !== undefined && machine.now() - completedAt < SLOWEST_HOOK_MS;
  const isDoubtful = isSoon && (stops.hasRival || hookFiles(machine, workspace).some(hasOtherStopHook));
  return { ...occurrence, isDoubtful, awaitsVerdict: true };
}

export function stop({ status, loop_count }: Payload, id: string, machine: Machine): Occurrence {
  const file = stopsFile(machine, id);
  const [last, loops, finished] = [readRecord<Stops>(file), Number(loop_count) || 0, status === "completed"];
  const wasTyped = last?.isPrompted ? loops <= last.loops : undefined;
  const completedAt = finished ? machine.now() : undefined;
  bestEffort(() =>
    writeRecord<Stops>(file, { loops, completedAt, hasRival: last?.hasRival || wasTyped === false }),
  );
  return { kind: "stop", finished, background: false, wasTyped };
}

/** Cursor runs Claude Code's hooks too. A team's and an administrator's are not looked for. */
function hookFiles({ home }: Machine, workspace: string): string[] {
  return [
    ...[home, workspace].flatMap((base) => [
      join(base, ".cursor/hooks.json"),
      ...settingsFiles(join(base, ".claude")),
    ]),
    ...foldersIn(join(home, ".cursor/plugins"), PLUGIN_DEPTH).map((dir) => join(dir, "hooks/hooks.json")),
  ];
}

function foldersIn(dir: string, depth: number): string[] {
  const names = depth > 0 ? (bestEffort(() => readdirSync(dir)) ?? []) : [];
  return names.flatMap((name) => [join(dir, name), ...foldersIn(join(dir, name), depth - 1)]);
}

function hasOtherStopHook(file: string): boolean {
  const source = bestEffort(() => readFileSync(file, "utf8")) ?? "";
  if (!/"stop"/i.test(source)) return false;
  const { hooks } = fields(source);
  // The host may be able to read what we cannot.
  if (!hooks) return true;
  const { stop, Stop } = fields(hooks);
  return [...items(stop), ...items(Stop)].some((hook) => !OURS.test(JSON.stringify(hook)));
}

function stopsFile(machine: Machine, id: string): string {
  return conversationFile(machine, id, "stops");
}
