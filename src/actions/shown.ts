/** Bookkeeping commands count as local calls, so what they print to a clean conversation holds no held text. */
import { bestEffort } from "../error.ts";
import type { Machine } from "../machine.ts";
import { handleOf } from "../plan/files/choose.ts";
import type { Place } from "../plan/files/project.ts";
import type { JournalFile } from "../plan/journal/read.ts";
import { itemsOf, type Note, type Phase, type Plan, type Task } from "../plan/model.ts";
import type { Role } from "../plan/reading/entries.ts";
import { nameOf } from "../trust/documents.ts";
import { readHistory } from "../trust/exposure.ts";
import { isJournalHeld } from "../trust/marks.ts";
import { type SealView, viewSeal } from "../trust/view.ts";

export const HELD = "[held]";

export interface Shown {
  readonly id: string;
  readonly path: string;
  readonly plan: Plan;
  /** Its `holds` says what must be kept from this caller. */
  readonly view: SealView;
}

/** A person may see held text, and so may a conversation that is exposed already. */
export function maySeeHeld(machine: Machine): boolean {
  if (machine.caller?.kind !== "agent") return true;
  const { conversation } = machine.caller;
  return conversation !== undefined && readHistory(machine, conversation).exposure !== undefined;
}

/** A plan as the caller may see it. */
export function shownTo(machine: Machine, place: Place, plan: Plan): Shown {
  const view = viewSeal(machine, place);
  if (maySeeHeld(machine))
    return { id: place.id, path: place.path, plan, view: { ...view, holds: () => false } };
  return {
    ...namesFor(machine, place, view),
    plan: view.held.length > 0 ? withoutHeld(plan, view) : plan,
    view,
  };
}

export function isJournalShown(machine: Machine, place: Place, name: JournalFile): boolean {
  return maySeeHeld(machine) || !isJournalHeld(machine, place, name);
}

/** A plan's id and path, as the caller may see them. */
export function namesFor(machine: Machine, place: Place, view?: SealView): Pick<Shown, "id" | "path"> {
  const name = nameOf(place);
  const isHidden = (text: string) =>
    bestEffort(() => (view ?? viewSeal(machine, place)).holds("name", text)) ?? true;
  if (name === undefined || maySeeHeld(machine) || !isHidden(name)) return { id: place.id, path: place.path };
  return { id: `@${handleOf(place)}`, path: `the plan @${handleOf(place)}` };
}

/** What to call each held entry: `goal`, `name`, `2.3`, `2 (check)`. An id that the caller may not see is left out. */
export function heldIds(plan: Plan, { held }: SealView): string[] {
  if (held.length === 0) return [];
  const shownIds = new Set(
    [...itemsOf(plan), ...plan.rules, ...plan.decisions, ...plan.errors].map(({ id }) => id),
  );
  return held
    .filter(({ id }) => id === "" || shownIds.has(id))
    .map(({ role, id }) =>
      role === "reason" || role === "check" || role === "id" ? `${id} (${role})` : id || role,
    );
}

function withoutHeld(plan: Plan, view: SealView): Plan {
  const show = (role: Role, text: string) => (view.holds(role, text) ? HELD : text);
  const common = ({ id, position, reason }: Phase | Task) => ({
    id: position && view.holds("id", id) ? position : id,
    reason: reason && show("reason", reason),
  });
  const notes = (role: Role, all: readonly Note[]) =>
    all.map((note) => ({ ...note, text: show(role, note.text) }));
  return {
    ...plan,
    goal: show("goal", plan.goal),
    phases: plan.phases.map((phase) => ({
      ...phase,
      ...common(phase),
      title: show("title", phase.title),
      checks: phase.checks.map((check) => ({ ...check, command: show("check", check.command) })),
      tasks: phase.tasks.map((task) => ({ ...task, ...common(task), text: show("task", task.text) })),
    })),
    rules: notes("rule", plan.rules),
    decisions: notes("decision", plan.decisions),
    errors: notes("error", plan.errors),
  };
}
