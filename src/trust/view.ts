import type { Machine } from "../machine.ts";
import type { Place } from "../plan/files/project.ts";
import type { Plan } from "../plan/model.ts";
import { shiftsIn } from "./at-work.ts";
import { examine } from "./change.ts";
import { describeCause, type Vouched } from "./door.ts";
import { type Field, fieldHash, fieldsOf, hasWords, type Role } from "./fields.ts";
import { readLedger } from "./ledger.ts";
import { sealOf } from "./mark.ts";
import type { Cause } from "./standing.ts";

export type { Field, Role } from "./fields.ts";

export interface SealView {
  readonly sealed: boolean;
  /** What led to the seal, such as "a WebFetch call". */
  readonly cause?: Vouched;
  readonly held: readonly Field[];
  holds(role: Role, text: string): boolean;
}

const OPEN: SealView = { sealed: false, held: [], holds: () => false };

/** What the seal says of a plan that has just been read. It writes nothing, so it works in a sandbox. */
export function viewSeal(machine: Machine, place: Place, plan: Plan): SealView {
  const pending = shiftsIn(machine, place.root).length > 0 ? examine(machine, place)?.suspect : undefined;
  return viewGiven(machine, place, plan, sealOf(machine, place) ?? pending);
}

export function viewGiven(machine: Machine, place: Place, plan: Plan, cause: Cause | undefined): SealView {
  if (!cause) return OPEN;
  const ledger = readLedger(machine, place);
  const holds = (role: Role, text: string) => hasWords(role, text) && !ledger.has(fieldHash({ role, text }));
  let held: Field[] | undefined;
  return {
    sealed: true,
    cause: describeCause(cause),
    holds,
    get held() {
      held ??= fieldsOf(place, plan).filter(({ role, text }) => holds(role, text));
      return held;
    },
  };
}
