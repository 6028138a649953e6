import { targetPlace } from "../actions/target.ts";
import { errorCode } from "../error.ts";
import type { Machine } from "../machine.ts";
import { loadPlan } from "../plan/files/load.ts";
import { findProject, livePlaces, type Place } from "../plan/files/project.ts";
import { isFinished } from "../plan/model.ts";
import { digest } from "../recite/digest.ts";
import { undecidedPlans } from "../recite/reminders.ts";
import { say, type Vouched } from "../trust/door.ts";
import { viewSeal } from "../trust/view.ts";

/** What a hook would say at the start of a conversation. Unlike a hook, this writes nothing. */
export async function recitation(machine: Machine, id: string | undefined): Promise<Vouched | undefined> {
  if (machine.env.PLANNING_DISABLED === "1") return undefined;
  const places = livePlaces(findProject(machine.cwd, machine.env));
  let place: Place;
  try {
    place = await targetPlace(machine, id, "read");
  } catch (error) {
    if (errorCode(error) !== "no-plan" && errorCode(error) !== "ambiguous-plan") throw error;
    const unfinished = places.filter((each) => !isFinished(loadPlan(each))).length;
    return unfinished > 0 ? undecidedPlans(unfinished) : undefined;
  }
  const plan = loadPlan(place);
  if (isFinished(plan)) return undefined;
  return digest(place, plan, viewSeal(machine, place, plan), {
    amongOthers: places.length > 1,
    command: say`plankeep`,
  });
}
