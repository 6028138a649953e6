import { basename, dirname } from "node:path";
import { ifPresent } from "../../error.ts";
import type { NoteKind, Plan } from "../model.ts";
import type { ReadOptions } from "../reading/outline.ts";
import { parsePlan } from "../reading/parse.ts";
import { type Place, ROOT_ID } from "./project.ts";
import { readPlanText } from "./read.ts";

export function loadPlan(place: Place): Plan {
  return withNotes(readMain(place), readSide(place));
}

/** Makes whole plans of readings of one of a plan's files. */
export function wholePlan(place: Place, file: string, readings: readonly Plan[]): Plan[] {
  const isMain = file === place.file;
  const other = isMain ? readSide(place) : readMain(place);
  return readings.map((plan) => (isMain ? withNotes(plan, other) : withNotes(other as Plan, plan)));
}

export function readSide(place: Place): Plan | undefined {
  const { sideFile } = place;
  return sideFile === undefined ? undefined : ifPresent(() => parsePlan(readPlanText(place, sideFile)));
}

export function readOptionsOf({ format, id, path }: Place): ReadOptions {
  return {
    format,
    name: id === ROOT_ID ? undefined : basename(dirname(path)),
  };
}

function readMain(place: Place): Plan {
  return parsePlan(readPlanText(place), readOptionsOf(place));
}

/** The notes in our side file keep their ids. Those in the other tool's own file are numbered on from there. */
function withNotes(plan: Plan, side: Plan | undefined): Plan {
  if (!side) return plan;
  const both = (kind: NoteKind) => [
    ...plan[kind].map((note, index) => ({ ...note, id: `${note.id[0]}${side[kind].length + index + 1}` })),
    ...side[kind],
  ];
  return { ...plan, rules: both("rules"), decisions: both("decisions"), errors: both("errors") };
}
