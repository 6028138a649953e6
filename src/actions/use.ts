import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { restorePlan } from "../plan/files/archive.ts";
import { placeById } from "../plan/files/choose.ts";
import { loadPlan } from "../plan/files/load.ts";
import { isArchived, isOurs, PROGRESS_FILE } from "../plan/files/project.ts";
import { setActivePlan } from "../plan/files/settings.ts";
import { type PlanOptions, type Update, updateOf } from "./report.ts";
import { targetProject } from "./target.ts";
import { appendToJournal, appendToLog } from "./write.ts";

export async function use(machine: Machine, { plan: name }: PlanOptions): Promise<Update> {
  if (name === undefined)
    throw new PlankeepError(
      "usage",
      "No plan was named.",
      "Run `plankeep use <id or path>`. `plankeep list` shows them.",
    );
  const root = targetProject(machine);
  const named = placeById(root, name, machine.cwd);
  if (named.root !== root)
    throw new PlankeepError(
      "other-project",
      "That plan belongs to a project of its own.",
      "Run this in its folder.",
    );

  const plan = loadPlan(named);
  const isRestored = isOurs(named) && isArchived(named);
  const place = isRestored ? restorePlan(named) : named;
  if (isRestored) appendToLog(machine, place, "Brought the plan back from the archive.");
  // Its log is what makes a file in no known place a plan for `list` and the hooks.
  if (!isOurs(place)) appendToJournal(machine, place, PROGRESS_FILE, "");
  setActivePlan(place);

  const isOverruled = machine.env.PLAN_ID && machine.env.PLAN_ID !== place.id;
  const overruled = isOverruled ? " PLAN_ID names another plan, and wins while it is set." : "";
  return updateOf(
    machine,
    place,
    plan,
    ({ id }) => `Using ${id}${isRestored ? ", back from the archive" : ""}.${overruled}`,
  );
}
