import { errorCode } from "../error.ts";
import type { Machine } from "../machine.ts";
import { placeById } from "../plan/files/choose.ts";
import { loadPlan } from "../plan/files/load.ts";
import { archivedPlaces, findProject, isArchived, livePlaces, type Place } from "../plan/files/project.ts";
import { isFinished, type Plan } from "../plan/model.ts";
import type { PlanOptions } from "./report.ts";
import { closedPhases } from "./report.ts";
import { shownTo } from "./shown.ts";
import { targetPlace } from "./target.ts";

const UNREADABLE: Plan = { goal: "", phases: [], rules: [], decisions: [], errors: [], doubts: [] };

export async function list(machine: Machine, options: PlanOptions & { readonly all?: boolean }) {
  const root = findProject(machine.cwd, machine.env);
  const archived = archivedPlaces(root);
  const places =
    options.plan === undefined
      ? [...livePlaces(root), ...(options.all ? archived : [])]
      : [placeById(root, options.plan)];
  const read = new Map(places.map((place) => [place.id, rowOf(machine, place)]));
  const isOver = (place: Place) => (read.get(place.id) ?? rowOf(machine, place)).finished;
  // Where no one plan is meant, none is marked.
  const meant = await targetPlace(machine, undefined, "read", isOver).catch(() => undefined);
  const plans = Array.from(read, ([id, row]) => ({ ...row, active: id === meant?.id }));
  return { plans, archivedLeftOut: options.all || options.plan !== undefined ? 0 : archived.length };
}

/** One plan that cannot be read does not hide the others. */
function rowOf(machine: Machine, place: Place) {
  let [loaded, error]: [Plan, string?] = [UNREADABLE];
  try {
    loaded = loadPlan(place);
  } catch (failure) {
    error = errorCode(failure) ?? "unexpected";
  }
  const { id, path, plan, view } = shownTo(machine, place, loaded);
  return {
    id,
    path,
    goal: plan.goal,
    phases: plan.phases.length,
    closed: closedPhases(plan),
    draft: plan.status === "draft",
    finished: !error && isFinished(plan),
    archived: isArchived(place),
    sealed: view.held.length > 0,
    held: view.held.length,
    error,
  };
}
