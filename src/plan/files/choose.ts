import fnv1a from "@sindresorhus/fnv1a";
import { PlankeepError } from "../../error.ts";
import { hasPlan, type Place, placeOf, possiblePlaces } from "./project.ts";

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
