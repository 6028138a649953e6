import type { Machine } from "../machine.ts";
import { gateIsOn } from "../plan/files/mode.ts";
import type { Place } from "../plan/files/project.ts";

/** Whether the gate is on, and something is left that the agent can do. A parked task leaves the rest to be done. */
export async function hasWorkLeft(machine: Machine, place: Place): Promise<boolean> {
  if (!gateIsOn(place)) return false;
  const { selectionFor } = await import("../recite/selection.ts");
  const { plan, next, unproven } = selectionFor(machine, place);
  return plan.status !== "draft" && (next !== undefined || unproven.length > 0);
}
