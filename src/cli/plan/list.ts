import { shownTo } from "../../actions/shown.ts";
import { targetPlace } from "../../actions/target.ts";
import { errorCode } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import { placeById } from "../../plan/files/choose.ts";
import { loadPlan } from "../../plan/files/load.ts";
import { archivedPlaces, findProject, isArchived, livePlaces, type Place } from "../../plan/files/project.ts";
import { isFinished, type Plan } from "../../plan/model.ts";
import { shorten } from "../../shorten.ts";
import { output, print, printJson, printPainted } from "../output.ts";
import type { PlanOptions } from "./index.ts";
import { closedPhases } from "./report.ts";

const UNREADABLE: Plan = { goal: "", phases: [], rules: [], decisions: [], errors: [], doubts: [] };
const GOAL_BYTES = 120;

export async function run(machine: Machine, options: PlanOptions & { all?: boolean }): Promise<void> {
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
  const rows = Array.from(read, ([id, row]) => ({ ...row, active: id === meant?.id }));
  if (options.json) return printJson(rows);

  const { paint, bar } = output(machine.env);
  const width = Math.max(0, ...rows.map(({ id }) => id.length));
  const lines = rows.map(({ id, goal, active, closed, phases, error, ...row }) => {
    const flags = [
      ...(["draft", "finished", "sealed"] as const).filter((flag) => row[flag]),
      ...(error ? [`unreadable: ${error}`] : []),
    ];
    const progress = bar(closed, phases, 10) + `${closed}/${phases}`.padStart(5);
    return `${active ? "*" : " "} ${paint(active ? "bold" : undefined, id.padEnd(width))} ${progress}  ${paint(undefined, shorten(goal, GOAL_BYTES))}${flags.length > 0 ? paint("yellow", ` (${flags.join(", ")})`) : ""}`;
  });
  if (lines.length > 0) printPainted(lines);
  else print('There is no plan. Start one with `plankeep new "<goal>"`.');
  if (archived.length > 0 && !options.all && options.plan === undefined)
    print(`${archived.length} archived; --all shows them.`);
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
    sealed: view.sealed,
    held: view.held.length,
    error,
  };
}
