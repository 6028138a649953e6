/** How a change bears on a plan's checks. They are known by their commands, since ids can shift. */
import { unmatched } from "../../unmatched.ts";
import type { Check, Phase, Plan } from "../model.ts";

export interface PhaseCheck {
  readonly phase: Phase;
  readonly check: Check;
}

/** The checks that no longer have to pass: each was replaced or removed, or its phase was skipped. */
export function droppedChecks(before: Plan, after: Plan): PhaseCheck[] {
  const stands = ({ status }: Phase) => status !== "skipped";
  return without(checksWhere(before, stands), checksWhere(after, stands));
}

/** The checks whose phases have just become complete. */
export function closedChecks(before: Plan, after: Plan): PhaseCheck[] {
  const isComplete = ({ status }: Phase) => status === "complete";
  const owed = new Set(checksWhere(before, (phase) => !isComplete(phase)).map(({ check }) => check.command));
  const closed = without(checksWhere(after, isComplete), checksWhere(before, isComplete));
  return closed.filter(({ check }) => owed.has(check.command));
}

function checksWhere({ phases }: Plan, holds: (phase: Phase) => boolean): PhaseCheck[] {
  return phases
    .filter((phase) => phase.checks.length > 0 && holds(phase))
    .flatMap((phase) => phase.checks.map((check) => ({ phase, check })));
}

/** Phases often share a command, so each of `others` cancels one, and first the one in its own phase. */
function without(checks: readonly PhaseCheck[], others: readonly PhaseCheck[]): PhaseCheck[] {
  const [left, spare] = unmatched(checks, others, ({ phase, check }) => `${phase.title}\n${check.command}`);
  return unmatched(left, spare, ({ check }) => check.command)[0];
}
