import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../error.ts";
import { keyOf } from "../key.ts";
import type { Machine } from "../machine.ts";
import { ACTIVE_FILE, hasPlan, livePlaces, type Place, placeOf } from "../plan/project.ts";
import { glanceAt } from "../seal/sighting.ts";
import { claimRecord, conversationFile, planFile, readRecord, writeRecord } from "../seal/store.ts";

/** Which plan a conversation is on, in one project. Hooks write it; commands in a sandbox can only read it. */
export interface Binding {
  readonly id?: string;
  /** The conversation made, selected or wrote to the plan, and did not merely find it there. */
  readonly chosen?: boolean;
  readonly switching?: Switch;
}

/** A `new` or `use` that a hook saw coming. It takes effect once the files show that it has run. */
export interface Switch {
  readonly after: number;
  readonly id?: string;
  readonly goalKey?: string;
}

const CLAIMED = "claimed";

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

/** Letters and digits only, since Markdown escapes and spacing differ between a command line and the file. */
export function goalKeyOf(goal: string): string {
  return keyOf(goal.replace(/[^\p{L}\p{N}]/gu, ""));
}

async function switchedTo({ after, id, goalKey }: Switch, root: string): Promise<Place | undefined> {
  if (goalKey !== undefined) {
    const { loadPlan } = await import("../plan/load.ts");
    const isRecent = (place: Place) => (glanceAt(place)?.bornAt ?? 0) >= after;
    // A plan that cannot be read is not the one that `new` has just written.
    const hasGoal = (place: Place) => goalKeyOf(bestEffort(() => loadPlan(place).goal) ?? "") === goalKey;
    return livePlaces(root).findLast((place) => isRecent(place) && hasGoal(place));
  }
  const selectedAt = statSync(join(root, ACTIVE_FILE), { throwIfNoEntry: false })?.ctimeMs ?? 0;
  if (selectedAt < after) return undefined;
  const { activePlace, findPlace } = await import("../plan/choose.ts");
  return id === undefined ? activePlace(root) : findPlace(root, id);
}

function bindingFile(machine: Machine, conversation: string, root: string): string {
  return conversationFile(machine, conversation, `plan-${keyOf(root)}`);
}
