import type { Plan } from "../model.ts";
import { parsePlan } from "../reading/parse.ts";
import type { Place } from "./project.ts";
import { readPlanText } from "./read.ts";

export function loadPlan(place: Place): Plan {
  return parsePlan(readPlanText(place));
}
