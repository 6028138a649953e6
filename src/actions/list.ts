import { errorCode } from "../error.ts";
import type { Machine } from "../machine.ts";
import { placeById } from "../plan/files/choose.ts";
import { everyPlace } from "../plan/files/discover.ts";
import { loadPlan } from "../plan/files/load.ts";
import { isArchived, isOurs, type Place } from "../plan/files/project.ts";
import { EMPTY_PLAN, isFinished } from "../plan/model.ts";
import { NOTHING_HELD } from "../trust/view.ts";
import { type PlanOptions, tally } from "./report.ts";
import { namesFor, type Shown, shownTo } from "./shown.ts";
import { targetPlace, targetProject } from "./target.ts";

export interface ListInput extends PlanOptions {
  /** Includes archived plans. */
  readonly all?: boolean;
}

export type Listed = ReturnType<typeof rowOf> & { readonly active: boolean };

export async function list(
  machine: Machine,
  { plan, all }: ListInput,
): Promise<{ plans: Listed[]; archivedLeftOut: number }> {
  const root = targetProject(machine);
  const every = plan === undefined ? everyPlace(root) : [placeById(root, plan, machine.cwd)];
  const places = all || plan !== undefined ? every : every.filter((place) => !isArchived(place));
  const rows = new Map(places.map((place) => [place.id, rowOf(machine, place)]));
  const isOver = (place: Place) => (rows.get(place.id) ?? rowOf(machine, place)).finished;
  // Where no one plan is meant, none is marked.
  const meant = await targetPlace(machine, undefined, "read", isOver).catch(() => undefined);
  const plans = places.flatMap((place) => {
    const row = { ...(rows.get(place.id) as ReturnType<typeof rowOf>), active: place.id === meant?.id };
    // Other tools' folders hold documents too.
    return isOurs(place) || row.phases > 0 || row.error || row.active || plan !== undefined ? row : [];
  });
  return { plans, archivedLeftOut: every.length - places.length };
}

/** One plan that cannot be read does not hide the others. */
function tryShowing(machine: Machine, place: Place): Shown & { error?: string } {
  try {
    return shownTo(machine, place, loadPlan(place));
  } catch (error) {
    return {
      ...namesFor(machine, place),
      plan: EMPTY_PLAN,
      view: NOTHING_HELD,
      error: errorCode(error) ?? "unexpected",
    };
  }
}

function rowOf(machine: Machine, place: Place) {
  const { id, path, plan, view, error } = tryShowing(machine, place);
  const { done, skipped, total } = tally(plan.phases);
  return {
    id,
    path,
    format: place.format,
    goal: plan.goal,
    phases: total,
    closed: done + skipped,
    skipped,
    draft: plan.status === "draft",
    finished: !error && isFinished(plan),
    archived: isArchived(place),
    sealed: view.held.length > 0,
    held: view.held.length,
    error,
  };
}
