import type { Binding } from "../actions/binding.ts";
import { type Choice, choosePlan } from "../actions/choose.ts";
import type { Place } from "../plan/files/project.ts";

export interface Whereabouts {
  readonly named?: string;
  readonly binding?: Binding;
  /** The plans that some conversation has been on. */
  readonly claimed: readonly string[];
  readonly isMidTurn: boolean;
  isFinished(place: Place): Promise<boolean>;
}

/** With more plans than this, the search for the unfinished one waits for the next prompt. */
const SURVEYED_MID_TURN = 20;

/** A conversation stays with its plan. Once that is finished or gone, it takes up only one that is nobody else's. */
export async function ownPlan(
  root: string,
  { named, binding, claimed, isMidTurn, isFinished }: Whereabouts,
): Promise<Choice> {
  const clues = {
    named,
    isFinished,
    trustsSelection: true,
    mostSurveyed: isMidTurn ? SURVEYED_MID_TURN : undefined,
  };
  const own = await choosePlan(root, { ...clues, binding });
  if (binding?.id === undefined || own.by === "name" || own.by === "switch") return own;
  const bound = own.by === "binding" ? own.place : undefined;
  if (bound && !(await isFinished(bound))) return own;
  const other = bound ? await choosePlan(root, clues) : own;
  if (other.place && !claimed.includes(other.place.id) && !(await isFinished(other.place))) return other;
  return bound ? own : { undecided: other.undecided };
}
