import { heldIds, type Shown, shownTo } from "../../actions/shown.ts";
import type { Machine } from "../../machine.ts";
import type { Place } from "../../plan/files/project.ts";
import { currentPhase, isFinished, isOpen, isUnverified, type Plan } from "../../plan/model.ts";
import { whatIsNext } from "../../recite/digest.ts";
import { print, printJson } from "../output.ts";
import type { PlanOptions } from "./index.ts";

/** What `--json` says of a plan, for every command. */
export function planJson({ id, path, plan, view }: Shown) {
  return {
    id,
    path,
    goal: plan.goal,
    draft: plan.status === "draft",
    finished: isFinished(plan),
    current: Number(currentPhase(plan)?.id) || null,
    sealed: view.sealed,
    cause: view.cause,
    held: view.held.length,
    heldIds: heldIds(view),
    phases: plan.phases.map((phase) => ({ ...phase, unverified: isUnverified(phase) })),
  };
}

export function closedPhases({ phases }: Plan): number {
  return phases.filter((phase) => !isOpen(phase)).length;
}

/** Says what an update did, and what is next. */
export function reportUpdate(
  machine: Machine,
  place: Place,
  plan: Plan,
  options: PlanOptions,
  summary: (shown: Shown) => string,
): void {
  const shown = shownTo(machine, place, plan);
  if (options.json) printJson(planJson(shown));
  else print(`${summary(shown)}\n${whatIsNext(plan, shown.view)}`);
}
