import { errorCode } from "../error.ts";
import type { Machine } from "../machine.ts";
import { loadPlan } from "../plan/files/load.ts";
import type { Place } from "../plan/files/project.ts";
import { type PlanOptions, type PlanReport, reportOf } from "./report.ts";
import { targetPlace } from "./target.ts";

export interface StatuslineInput extends PlanOptions {
  /** The conversation that the line is for, as its host names it. */
  readonly conversation?: string;
}

/** With no plan to show, a status line is empty. */
export async function statusline(machine: Machine, input: StatuslineInput): Promise<PlanReport | undefined> {
  const place = machine.env.PLANNING_DISABLED === "1" ? undefined : await placeFor(machine, input);
  return place && reportOf(machine, place, loadPlan(place));
}

/** The conversation's own plan where it has one. */
async function placeFor(
  machine: Machine,
  { plan: id, conversation }: StatuslineInput,
): Promise<Place | undefined> {
  const caller = conversation === undefined ? machine.caller : { kind: "agent" as const, conversation };
  try {
    return await targetPlace({ ...machine, caller }, id, "read");
  } catch (error) {
    if (errorCode(error) === "no-plan" || errorCode(error) === "ambiguous-plan") return undefined;
    throw error;
  }
}
