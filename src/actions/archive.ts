import type { Machine } from "../machine.ts";
import { refuseConflict } from "../plan/editing/edit.ts";
import { archivePlan } from "../plan/files/archive.ts";
import { datedName } from "../plan/files/create.ts";
import { clearHistory } from "../plan/files/history.ts";
import { loadPlan } from "../plan/files/load.ts";
import { isFinished } from "../plan/model.ts";
import { viewSeal } from "../trust/view.ts";
import type { PlanOptions } from "./report.ts";
import { shownTo } from "./shown.ts";
import { targetPlace } from "./target.ts";

export async function archive(machine: Machine, options: PlanOptions) {
  const place = await targetPlace(machine, options.plan, "write");
  const plan = loadPlan(place);
  refuseConflict(plan);
  const view = viewSeal(machine, place);
  const archived = archivePlan(
    place,
    datedName(view.holds("goal", plan.goal) ? "" : plan.goal, machine.now()),
  );
  clearHistory(place);
  const { id, path } = shownTo(machine, archived, plan);
  return { id, path, finished: isFinished(plan) };
}
