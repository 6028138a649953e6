import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../error.ts";
import { keyOf } from "../key.ts";
import type { Machine } from "../machine.ts";
import { findPlace } from "../plan/files/choose.ts";
import { ACTIVE_FILE, hasPlan, livePlaces, type Place, placeOf } from "../plan/files/project.ts";
import {
  claimRecord,
  conversationFile,
  planFile,
  readRecord,
  removeRecord,
  stateDir,
  writeRecord,
} from "../state/store.ts";
import { glanceAt } from "../trust/sighting.ts";

/** Which plan a conversation is on, in one project. Hooks write it; commands in a sandbox can only read it. */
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

const CLAIMED = "claimed";
const HANDOVER_MS = 30_000;

export function bindingOf(machine: Machine, conversation: string, root: string): Binding {
  return readRecord<Binding>(bindingFile(machine, conversation, root)) ?? {};
}

export function bind(machine: Machine, conversation: string, root: string, binding: Binding): void {
  writeRecord(bindingFile(machine, conversation, root), binding);
  if (binding.id !== undefined) claimRecord(planFile(machine, placeOf(root, binding.id), CLAIMED), {});
}

/** Whether any conversation has been on this plan. */
export function isClaimed(machine: Machine, place: Place): boolean {
  return existsSync(planFile(machine, place, CLAIMED));
}

export async function boundPlace({ id, switching }: Binding, root: string): Promise<Place | undefined> {
  const switched = switching && (await switchedTo(switching, root));
  if (switched) return switched;
  const place = typeof id === "string" ? placeOf(root, id) : undefined;
  return place && hasPlan(place) ? place : undefined;
}

/** The plan in `.active_plan`. Most projects have no such file, and are spared loading a decoder for it. */
export async function selectedPlace(root: string): Promise<Place | undefined> {
  if (!existsSync(join(root, ACTIVE_FILE))) return undefined;
  return (await import("../plan/files/active.ts")).activePlace(root);
}

/** Letters and digits only, since Markdown escapes and spacing differ between a command line and the file. */
export function goalKeyOf(goal: string): string {
  return keyOf(goal.replace(/&\w+;|[^\p{L}\p{N}]/gu, ""));
}

async function switchedTo(move: Switch, root: string): Promise<Place | undefined> {
  if (move.kind === "write") return findPlace(root, move.id);
  if (move.kind === "use") {
    const selectedAt = statSync(join(root, ACTIVE_FILE), { throwIfNoEntry: false })?.ctimeMs ?? 0;
    if (selectedAt < move.after) return undefined;
    return move.id === undefined ? selectedPlace(root) : findPlace(root, move.id);
  }
  const { loadPlan } = await import("../plan/files/load.ts");
  const isRecent = (place: Place) => {
    const glance = glanceAt(place);
    return glance !== undefined && (glance.bornAt || glance.changedAt) >= move.after;
  };
  // A plan that cannot be read is not the one that `new` has just written.
  const hasGoal = (place: Place) =>
    move.goalKeys?.includes(goalKeyOf(bestEffort(() => loadPlan(place).goal) ?? "?"));
  return livePlaces(root).findLast((place) => isRecent(place) && (hasGoal(place) ?? true));
}

/** `/clear` starts a conversation with a new id. The one that ends leaves word of its plan for it. */
export function handOver(machine: Machine, conversation: string, root: string): void {
  writeRecord(handoverFile(machine, root), { conversation, at: machine.now() });
}

/** The conversation that was cleared a moment ago in this project. */
export function predecessorIn(machine: Machine, root: string): string | undefined {
  const file = handoverFile(machine, root);
  const handover = readRecord<{ conversation: string; at: number }>(file);
  removeRecord(file);
  return handover && machine.now() - handover.at < HANDOVER_MS ? handover.conversation : undefined;
}

function handoverFile(machine: Machine, root: string): string {
  return join(stateDir(machine, "conversations"), `cleared-${keyOf(root)}`);
}

function bindingFile(machine: Machine, conversation: string, root: string): string {
  return conversationFile(machine, conversation, `plan-${keyOf(root)}`);
}
