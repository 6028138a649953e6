import { PlankeepError } from "../error.ts";
import { loadPlan } from "../plan/files/load.ts";
import type { Place } from "../plan/files/project.ts";
import { describeDoubt } from "../plan/model.ts";

/** For a write that does not go through an editor, which would refuse by itself. */
export function refuseIfConflicted(place: Place, plan = loadPlan(place)): void {
  const conflict = plan.doubts.find(({ kind }) => kind === "conflict");
  if (conflict)
    throw new PlankeepError(
      "conflict",
      `In the plan, ${describeDoubt(conflict)}.`,
      "Resolve the conflict, and run this again.",
    );
}
