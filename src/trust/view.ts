import type { Machine } from "../machine.ts";
import type { Place } from "../plan/files/project.ts";
import type { Entry, Role } from "../plan/reading/entries.ts";
import { contentKey } from "./content.ts";
import { type Document, documentsOf, MARKS } from "./documents.ts";
import { labelEntries } from "./evidence.ts";
import type { Cause } from "./exposure.ts";
import { readLabels } from "./labels.ts";
import type { Label } from "./rules.ts";
import { glanceAt, isCurrent, lastSeen } from "./seen.ts";
import { inheritance, suspicionOf } from "./suspicion.ts";

/** What the seal says of one plan. */
export interface SealView {
  readonly held: readonly Entry[];
  /** What exposed the conversation that wrote the first of them. */
  readonly cause?: Cause;
  holds(role: Role, text: string): boolean;
}

export const NOTHING_HELD: SealView = { held: [], holds: () => false };

/** It writes nothing, so it works in a sandbox. Read the plan first: text that has gone from it since counts as held. */
export function viewSeal(machine: Machine, place: Place, documents?: readonly Document[]): SealView {
  const seen = lastSeen(machine, place);
  if (!documents && seen?.held === 0 && isCurrent(seen, glanceAt(place))) return NOTHING_HELD;
  const texts = documents ?? documentsOf(place);
  if (!mayHold(machine, place, texts)) return NOTHING_HELD;
  const entries = texts.flatMap((document) => labelEntries(machine, place, document));
  const held = entries.filter(({ label }) => label !== "trusted");
  const labels = new Map<string, Label>();
  for (const { text, label } of entries.concat(held)) labels.set(text, label);
  const first = held[0]?.label;
  return {
    held,
    cause: typeof first === "object" ? first.cause : undefined,
    holds: (role, text) =>
      text !== "" &&
      (labels.get(text) ?? readLabels(machine, place.root).get(contentKey({ role, text }))) !== "trusted",
  };
}

/** Where no rule could hold anything, the plan is spared a second reading. */
export function mayHold(machine: Machine, place: Place, documents: readonly Document[]): boolean {
  return (
    documents.some(({ text }) => text.search(MARKS) >= 0) ||
    inheritance(machine, place, glanceAt(place), lastSeen(machine, place)).hold !== undefined ||
    mayHoldAnywhere(machine, place.root)
  );
}

/** The part of that which does not depend on the plan. */
export function mayHoldAnywhere(machine: Machine, root: string): boolean {
  return (
    suspicionOf(machine, root, 0) !== undefined ||
    suspicionOf(machine, root, machine.now()) !== undefined ||
    hasHeldLabels(machine, root)
  );
}

function hasHeldLabels(machine: Machine, root: string): boolean {
  for (const label of readLabels(machine, root).values()) if (label !== "trusted") return true;
  return false;
}
