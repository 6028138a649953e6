import { readFileSync } from "node:fs";
import { join } from "node:path";
import fnv1a from "@sindresorhus/fnv1a";
import { ifPresent, PlankeepError } from "../error.ts";
import { ACTIVE_FILE, hasPlan, isArchived, type Place, placeOf, possiblePlaces } from "./project.ts";
import { decodeText } from "./read.ts";

/** A number that stands for a plan, as `@123456789`, where its name may not be repeated. */
export function handleOf({ id }: Place): number {
  return Number(fnv1a(id));
}

/** Finds a plan by id or handle. An archived plan answers to its old id too, unless a live one has it. */
export function findPlace(root: string, id: string): Place | undefined {
  const isFolderName = /^[^./\\][^/\\]*$/.test(id);
  if (isFolderName && hasPlan(placeOf(root, id))) return placeOf(root, id);
  const answersToId = (place: Place) =>
    place.id === id || place.id === `archive/${id}` || `@${handleOf(place)}` === id;
  return possiblePlaces(root).find((place) => answersToId(place) && hasPlan(place));
}

export function placeById(root: string, id: string): Place {
  const place = findPlace(root, id);
  if (place) return place;
  throw new PlankeepError(
    "unknown-plan",
    `There is no plan ${JSON.stringify(id)} in ${root}.`,
    "`plankeep list` shows the ids. The id comes from --plan or PLAN_ID.",
  );
}

/** The id in `.planning/.active_plan`, which may name a plan that is gone. */
export function activeId(root: string): string | undefined {
  const bytes = ifPresent(() => readFileSync(join(root, ACTIVE_FILE)));
  return (bytes && decodeText(bytes).trim()) || undefined;
}

export function activePlace(root: string): Place | undefined {
  const id = activeId(root);
  const place = id === undefined ? undefined : findPlace(root, id);
  return place && !isArchived(place) ? place : undefined;
}
