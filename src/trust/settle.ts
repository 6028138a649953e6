import type { Machine } from "../machine.ts";
import type { Place } from "../plan/files/project.ts";
import { readPlanText } from "../plan/files/read.ts";
import { isFinished, itemsOf, type Plan } from "../plan/model.ts";
import { parsePlan } from "../plan/reading/parse.ts";
import { examine } from "./change.ts";
import { fieldHash, fieldsOf, hashOf } from "./fields.ts";
import { writeLedger } from "./ledger.ts";
import { seal, sealOf } from "./mark.ts";
import { glanceAt, isCurrent, lastSighting, recordSighting, type Sighting } from "./sighting.ts";
import type { Contact } from "./standing.ts";
import { type SealView, viewGiven } from "./view.ts";
import { inheritSeal } from "./worktree.ts";

/** Decides about a plan whose files have moved: a suspect change seals it, and any other is vouched for. */
export function settle(machine: Machine, place: Place, unwatched?: Contact): Sighting | undefined {
  const at = machine.now();
  const change = examine(machine, place, unwatched);
  if (!change) return undefined;
  const { glance, before, text, revision, suspect } = change;
  if (suspect) seal(machine, place, suspect);

  let summary = { finished: before?.finished ?? false, blocked: before?.blocked ?? 0 };
  if (text !== undefined && revision !== before?.revision) {
    const plan = parseRemembered(text);
    if (!before && !sealOf(machine, place)) inheritSeal(machine, place, plan);
    if (!sealOf(machine, place)) writeLedger(machine, place, fieldsOf(place, plan).map(fieldHash));
    summary = { finished: isFinished(plan), blocked: countBlocked(plan) };
  }
  const sighting = { dir: place.dir, stamps: glance.stamps, revision, at, ...summary };
  recordSighting(machine, place, sighting);
  return sighting;
}

/**
 * A plan as a hook may repeat it: the very text that has been settled, with the seal's view of it.
 * `undefined` when the file is changing under us, in which case the next event will find it at rest.
 */
export function readSettled(machine: Machine, place: Place): { plan: Plan; view: SealView } | undefined {
  const sighting = lastSighting(machine, place);
  const text = readPlanText(place);
  const isAtRest = sighting !== undefined && isCurrent(sighting, glanceAt(place));
  if (!isAtRest && settle(machine, place)?.revision !== hashOf(text)) return undefined;
  const plan = parseRemembered(text);
  return { plan, view: viewGiven(machine, place, plan, sealOf(machine, place)) };
}

let remembered: { text: string; plan: Plan } | undefined;

/** A resident process recites the same text many times, and parses it once. */
function parseRemembered(text: string): Plan {
  if (remembered?.text !== text) remembered = { text, plan: parsePlan(text) };
  return remembered.plan;
}

function countBlocked(plan: Plan): number {
  return itemsOf(plan).filter(({ status }) => status === "blocked").length;
}
