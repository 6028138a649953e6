/** Which plan a conversation is on. Hooks record it; a command in a sandbox can only read it. */
import { join, sep } from "node:path";
import { bestEffort } from "../error.ts";
import { keyOf } from "../key.ts";
import type { Machine } from "../machine.ts";
import { findPlace } from "../plan/files/choose.ts";
import {
  ACTIVE_FILE,
  findProject,
  hasPlan,
  livePlaces,
  type Place,
  placeOf,
  ROOT_ID,
} from "../plan/files/project.ts";
import { statsOf } from "../state/disk.ts";
import { releasedBinding } from "../state/migrations.ts";
import { readRecord, recordFile, writeRecord } from "../state/records.ts";
import type { CommandLine } from "./table.ts";

export interface Binding {
  readonly id?: string;
  /** The conversation made, selected or wrote to the plan, and did not merely find it there. */
  readonly chosen?: boolean;
  readonly switching?: Switch;
}

/** A move to another plan that a hook saw coming. It takes effect once the files show that the call has run. */
export type Switch =
  /** One of the command's arguments is the goal. They are absent when the goal is not on the command line. */
  | { readonly kind: "new"; readonly after: number; readonly goalKeys?: readonly string[] }
  | { readonly kind: "use"; readonly after: number; readonly id?: string }
  | { readonly kind: "write"; readonly id: string };

/** File times trail the clock. */
const CLOCK_SLACK = 50;

export function bindingOf(machine: Machine, conversation: string, root: string): Binding {
  return (
    bindingsOf(machine, conversation)[root] ?? releasedBinding<Binding>(machine, conversation, root) ?? {}
  );
}

/** A nested repository or worktree is a project of its own. While it has no plan, a conversation keeps the one from around it. */
export function projectFor(machine: Machine, cwd: string, conversation: string | undefined): string {
  const root = findProject(cwd, machine.env);
  if (conversation === undefined || machine.env.PWF_PLAN_ROOT || hasPlan(placeOf(root, ROOT_ID))) return root;
  const bindings = bindingsOf(machine, conversation);
  const around = Object.keys(bindings).findLast(
    (outer) => root.startsWith(outer + sep) && bindings[outer]?.id,
  );
  return around && !bindings[root]?.id && livePlaces(root).length === 0 ? around : root;
}

/** For a host in which the same work goes on under another id. A plan that was merely found there is not passed on. */
export function passOnPlans(machine: Machine, from: string, to: string): void {
  const own = Object.entries(bindingsOf(machine, from)).filter(
    ([, { chosen, switching }]) => chosen || switching,
  );
  const file = recordFile(machine, "conversation", to);
  const plans = { ...bindingsOf(machine, to), ...Object.fromEntries(own) };
  if (own.length > 0) writeRecord(file, { ...readRecord(file), plans });
}

function bindingsOf(machine: Machine, conversation: string): Record<string, Binding> {
  return (
    readRecord<{ plans?: Record<string, Binding> }>(recordFile(machine, "conversation", conversation))
      ?.plans ?? {}
  );
}

export function switchIn(commands: readonly CommandLine[], now: number): Switch | undefined {
  const command = commands.findLast(({ name, help }) => !help && (name === "new" || name === "use"));
  if (!command) return undefined;
  const { name, plan, file, positionals } = command;
  const isSpelledOut = file === undefined && !/[$`]/.test(`${positionals} ${plan}`);
  const after = now - CLOCK_SLACK;
  if (name === "use") return { kind: "use", after, id: isSpelledOut ? plan : undefined };
  return { kind: "new", after, goalKeys: isSpelledOut ? positionals.slice(0, 20).map(goalKeyOf) : undefined };
}

export function boundPlace({ id }: Binding, root: string): Place | undefined {
  const place = typeof id === "string" ? placeOf(root, id) : undefined;
  return place && hasPlan(place) ? place : undefined;
}

export async function switchedTo(move: Switch | undefined, root: string): Promise<Place | undefined> {
  if (move?.kind === "write") return boundPlace(move, root);
  if (move?.kind === "use") {
    if ((statsOf(join(root, ACTIVE_FILE))?.ctimeMs ?? 0) < move.after) return undefined;
    return (move.id && bestEffort(() => findPlace(root, move.id ?? ""))) || selectedPlace(root);
  }
  if (move?.kind !== "new") return undefined;
  const { loadPlan } = await import("../plan/files/load.ts");
  const isRecent = ({ file }: Place) => (statsOf(file)?.ctimeMs ?? 0) >= move.after;
  // A plan that cannot be read is not the one that `new` has just written.
  const hasGoal = (place: Place) =>
    move.goalKeys?.includes(goalKeyOf(bestEffort(() => loadPlan(place).goal) ?? "?"));
  const recent = livePlaces(root).filter((place) => isRecent(place) && (hasGoal(place) ?? true));
  const selected = await selectedPlace(root);
  return recent.find(({ id }) => id === selected?.id) ?? recent.at(-1);
}

/** The plan in `.active_plan`. Most projects have no such file, and are spared loading a decoder for it. */
export async function selectedPlace(root: string): Promise<Place | undefined> {
  if (!statsOf(join(root, ACTIVE_FILE))) return undefined;
  return (await import("../plan/files/active.ts")).activePlace(root);
}

/** Letters and digits only, since Markdown escapes and spacing differ between a command line and the file. */
function goalKeyOf(goal: string): string {
  return keyOf(goal.replace(/&\w+;|[^\p{L}\p{N}]/gu, ""));
}
