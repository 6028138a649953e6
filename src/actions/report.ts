import type { Machine } from "../machine.ts";
import { isUnverified, type VerdictOf, verdictInPhase, verdictsIn } from "../plan/checks/verdict.ts";
import type { Place } from "../plan/files/project.ts";
import { currentPhase, isFinished, isOpen, type Phase, type Plan, type Status } from "../plan/model.ts";
import { whatIsNext } from "../recite/digest.ts";
import { explainHeld } from "../recite/reminders.ts";
import { select } from "../recite/selection.ts";
import { withoutSecrets } from "../secrets.ts";
import { describeCause } from "../trust/door.ts";
import { notePositions } from "./positions.ts";
import { HELD, heldIds, type Shown, shownTo } from "./shown.ts";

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

/** What `--json` says of a plan, for every command. `whole` is the plan before any of its text was hidden. */
export function planJson({ id, path, plan, view }: Shown, verdictOf: VerdictOf, whole: Plan = plan) {
  const current = currentPhase(plan);
  return {
    id,
    path,
    goal: plan.goal,
    draft: plan.status === "draft",
    finished: isFinished(plan),
    current: current && isOpen(current) ? plan.phases.indexOf(current) + 1 : null,
    sealed: view.held.length > 0,
    cause: view.cause && describeCause(view.cause),
    /** In plain words, for a person. */
    whyHeld: view.held.length > 0 ? explainHeld(view) : undefined,
    held: view.held.length,
    heldIds: heldIds(plan, view),
    rules: plan.rules,
    doubts: plan.doubts,
    phases: plan.phases.map((phase, index) => phaseJson(phase, whole.phases[index] as Phase, verdictOf)),
  };
}

/** Plain bullets are no entries, so the seal says nothing of them, and they are left out. */
function phaseJson(phase: Phase, whole: Phase, verdictOf: VerdictOf) {
  const checks = whole.checks.map((check, index) => ({
    ...check,
    command: withoutSecrets(phase.checks[index]?.command ?? HELD),
    verdict: verdictInPhase(check, whole, verdictOf),
  }));
  const { id, title, status, tasks, position, reason, optional } = phase;
  const unverified = isUnverified(whole, verdictOf);
  return { id, title, status, tasks, checks, position, reason, optional, check: checks[0], unverified };
}

export function reportOf(machine: Machine, place: Place, plan: Plan): PlanReport {
  return planJson(shownTo(machine, place, plan), verdictsIn(place, machine.env), plan);
}

/** Skipped work is closed, but it is not done. */
export function tally(items: readonly { readonly status: Status }[]) {
  const counts = { done: 0, skipped: 0, total: items.length };
  for (const { status } of items) {
    if (status === "complete") counts.done++;
    if (status === "skipped") counts.skipped++;
  }
  return counts;
}

export function updateOf(
  machine: Machine,
  place: Place,
  plan: Plan,
  summary: (shown: Shown) => string,
  { shown = shownTo(machine, place, plan), verdictOf = verdictsIn(place, machine.env) } = {},
): Update {
  notePositions(machine, place, plan);
  const next = whatIsNext(select(machine, place, plan, shown.view));
  return { ...planJson(shown, verdictOf, plan), summary: summary(shown), next };
}
