import { thisMachine } from "../machine.ts";
import type { Edited, Editor } from "../plan/editing/edit.ts";
import type { NewPlan } from "../plan/editing/template.ts";
import type { Place } from "../plan/files/project.ts";
import { editPlanFile } from "./change.ts";
import { createIn } from "./new.ts";

export function createPlan(root: string, plan: NewPlan, now = Date.now(), name?: string): Place {
  return createIn({ ...thisMachine(), now: () => now }, root, plan, name);
}

export function editPlan(place: Place, editors: readonly Editor[]): Edited {
  return editPlanFile(thisMachine(), place, editors);
}
