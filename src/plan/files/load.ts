import { basename, dirname } from "node:path";
import { ifPresent } from "../../error.ts";
import type { Plan } from "../model.ts";
import type { ReadOptions } from "../reading/outline.ts";
import { parsePlan } from "../reading/parse.ts";
import { type Place, ROOT_ID } from "./project.ts";
import { readPlanText } from "./read.ts";

export function loadPlan(place: Place): Plan {
  return withSideNotes(place, parsePlan(readPlanText(place), readOptionsOf(place)));
}

export function readOptionsOf({ format, id, path }: Place): ReadOptions {
  return {
    format: format === "markdown" ? undefined : format,
    name: id === ROOT_ID ? undefined : basename(dirname(path)),
  };
}

/** Another tool's plan with the notes from our side file, which keep their ids. Its own are numbered on from there. */
export function withSideNotes(place: Place, plan: Plan): Plan {
  const { sideFile } = place;
  const text = sideFile && ifPresent(() => readPlanText(place, sideFile));
  if (!text) return plan;
  const side = parsePlan(text);
  const both = (kind: "rules" | "decisions" | "errors") => [
    ...plan[kind].map((note, index) => ({
      ...note,
      id: side[kind].length > 0 ? `${note.id[0]}${side[kind].length + index + 1}` : note.id,
    })),
    ...side[kind],
  ];
  return { ...plan, rules: both("rules"), decisions: both("decisions"), errors: both("errors") };
}
