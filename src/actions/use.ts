import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { placeById } from "../plan/files/choose.ts";
import { loadPlan } from "../plan/files/load.ts";
import { findProject, isArchived } from "../plan/files/project.ts";
import { setActivePlan } from "../plan/files/settings.ts";
import type { PlanOptions } from "./report.ts";
import { type Update, updateOf } from "./report.ts";

export async function use(machine: Machine, { plan: wanted }: PlanOptions): Promise<Update> {
  if (wanted === undefined)
    throw new PlankeepError(
      "usage",
      "No plan was named.",
      "Run `plankeep use <id>`. `plankeep list` shows the ids.",
    );
  const place = placeById(findProject(machine.cwd, machine.env), wanted);
  if (isArchived(place)) {
    throw new PlankeepError(
      "archived",
      "That plan is archived.",
      "Read it with --plan, or move its folder back to .planning to work on it.",
    );
  }
  const plan = loadPlan(place);
  setActivePlan(place);
  const isOverruled = machine.env.PLAN_ID && machine.env.PLAN_ID !== place.id;
  return updateOf(
    machine,
    place,
    plan,
    ({ id }) => `Using ${id}.${isOverruled ? " PLAN_ID names another plan, and wins while it is set." : ""}`,
  );
}
