/** Bookkeeping commands count as local calls, so what they print to an agent must hold no held text. */
import { agentShell } from "../hosts/agent-shell.ts";
import type { Machine } from "../machine.ts";
import { handleOf } from "../plan/files/choose.ts";
import type { Place } from "../plan/files/project.ts";
import type { Phase, Plan, Task } from "../plan/model.ts";
import { type Role, type SealView, viewSeal } from "../trust/view.ts";

export const HELD = "[held]";

export interface Shown {
  readonly id: string;
  readonly path: string;
  readonly plan: Plan;
  readonly view: SealView;
}

/** A plan as the caller may see it: whole for a person, and without its held text for an agent. */
export function shownTo(machine: Machine, place: Place, plan: Plan): Shown {
  const view = viewSeal(machine, place, plan);
  if (!view.sealed || !agentShell(machine.env)) return { id: place.id, path: place.path, plan, view };
  const isNameHeld = view.holds("name", place.id);
  return {
    id: isNameHeld ? `@${handleOf(place)}` : place.id,
    path: isNameHeld ? place.path.replace(/[^/]+(?=\/[^/]+$)/, HELD) : place.path,
    plan: withoutHeld(plan, view),
    view,
  };
}

/** What to call each held field: `goal`, `name`, `2.3`, `2 (check)`. */
export function heldIds({ held }: SealView): string[] {
  return held.map(({ role, id }) => (role === "reason" || role === "check" ? `${id} (${role})` : id || role));
}

function withoutHeld(plan: Plan, view: SealView): Plan {
  const show = (role: Role, text: string) => (view.holds(role, text) ? HELD : text);
  const reasonOf = ({ reason }: Phase | Task) => reason && show("reason", reason);
  return {
    goal: show("goal", plan.goal),
    status: plan.status,
    phases: plan.phases.map((phase) => ({
      ...phase,
      title: show("phase", phase.title),
      reason: reasonOf(phase),
      checks: phase.checks.map((check) => ({ ...check, command: show("check", check.command) })),
      tasks: phase.tasks.map((task) => ({ ...task, text: show("task", task.text), reason: reasonOf(task) })),
    })),
    rules: [],
    doubts: plan.doubts,
    decisions: [],
    errors: [],
  };
}
