import { shownTo } from "../../actions/shown.ts";
import { targetPlace } from "../../actions/target.ts";
import { bestEffort } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import { archivePlan } from "../../plan/files/archive.ts";
import { datedName } from "../../plan/files/create.ts";
import { loadPlan } from "../../plan/files/load.ts";
import { isFinished } from "../../plan/model.ts";
import { seal } from "../../trust/mark.ts";
import { viewSeal } from "../../trust/view.ts";
import { print, printJson } from "../output.ts";
import type { PlanOptions } from "./index.ts";

export async function run(machine: Machine, given: string | undefined, options: PlanOptions): Promise<void> {
  const place = await targetPlace(machine, given ?? options.plan, "write");
  const plan = loadPlan(place);
  const view = viewSeal(machine, place, plan);
  // A seal that is only on private record would stay behind. Its file is written first, so a sandbox may refuse the rest.
  if (view.sealed) bestEffort(() => seal(machine, place, { kind: "unknown" }));
  const archived = archivePlan(
    place,
    datedName(view.holds("goal", plan.goal) ? "" : plan.goal, machine.now()),
  );
  const { id, path } = shownTo(machine, archived, plan);
  if (options.json) printJson({ id, path, finished: isFinished(plan) });
  else print(`Moved the plan to ${path}.${isFinished(plan) ? "" : " It was not finished."}`);
}
