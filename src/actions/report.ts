import type { Machine } from "../machine.ts";
import type { Place } from "../plan/files/project.ts";
import { currentPhase, isFinished, isOpen, isUnverified, type Plan } from "../plan/model.ts";
import { whatIsNext } from "../recite/digest.ts";
import { explainHeld } from "../recite/reminders.ts";
import { select } from "../recite/selection.ts";
import { describeCause } from "../trust/door.ts";
import { heldIds, type Shown, shownTo } from "./shown.ts";

export interface PlanOptions {
  /** A plan's id or path. Without it, the plan in use. */
  readonly plan?: string;
}

export type PlanReport = ReturnType<typeof planJson>;

/** A plan after a change, with what was done and what is next, in words. */
export interface Update extends PlanReport {
  readonly summary: string;
  readonly next: string;
}

/** What `--json` says of a plan, for every command. */
export function planJson({ id, path, plan, view }: Shown) {
  return {
    id,
    path,
    goal: plan.goal,
    draft: plan.status === "draft",
    finished: isFinished(plan),
    current: Number(currentPhase(plan)?.id) || null,
    sealed: view.held.length > 0,
    cause: view.cause && describeCause(view.cause),
    /** In plain words, for a person. */
    whyHeld: view.held.length > 0 ? explainHeld(view) : undefined,
    held: view.held.length,
    heldIds: heldIds(plan, view),
    phases: plan.phases.map((phase) => ({
      ...phase,
      check: phase.checks[0],
      unverified: isUnverified(phase),
    })),
  };
}

export function closedPhases({ phases }: Pick<Plan, "phases">): number {
  return phases.filter((phase) => !isOpen(phase)).length;
}

export function updateOf(
  machine: Machine,
  place: Place,
  plan: Plan,
  summary: (shown: Shown) => string,
): Update {
  const shown = shownTo(machine, place, plan);
  return {
    ...planJson(shown),
    summary: summary(shown),
    next: whatIsNext(select(machine, place, plan, shown.view)),
  };
}
