import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import fnv1a from "@sindresorhus/fnv1a";
import { bestEffort, PlankeepError } from "../../error.ts";
import { everyPlace } from "./discover.ts";
import {
  hasPlan,
  isInProject,
  PLAN_FILE,
  type Place,
  placeOf,
  placeOfFile,
  placeOfMarkdown,
  possiblePlaces,
  realPath,
} from "./project.ts";

/** A number that stands for a plan, as `@123456789`, where its name may not be repeated. */
export function handleOf({ id }: Place): number {
  return Number(fnv1a(id));
}

/**
 * Finds a plan by id, handle or path. An archived plan answers to its old id too, unless a live one has it.
 * A path leads to a plan's file or folder, from `cwd` or else from the project.
 */
export function findPlace(root: string, name: string, cwd = root): Place | undefined {
  const isFolderName = /^[^./\\][^/\\]*$/.test(name);
  if (isFolderName && hasPlan(placeOf(root, name))) return placeOf(root, name);
  if (/^@\d+$/.test(name))
    return everyPlace(root, { inPackages: true }).find((place) => `@${handleOf(place)}` === name);
  const answersToName = (place: Place) => place.id === name || place.id === `archive/${name}`;
  return (
    possiblePlaces(root).find((place) => answersToName(place) && hasPlan(place)) ??
    (name ? (placeAt(root, resolve(cwd, name)) ?? placeAt(root, resolve(root, name))) : undefined)
  );
}

export function placeById(root: string, name: string, cwd = root): Place {
  const place = findPlace(root, name, cwd);
  if (place) return place;
  throw new PlankeepError(
    "unknown-plan",
    `There is no plan ${JSON.stringify(name)} in ${root}.`,
    "Give --plan or PLAN_ID an id that `plankeep list` shows, or the path of a .md file in the project.",
  );
}

function placeAt(root: string, path: string): Place | undefined {
  // A name can be any text, and one that is no possible path names no plan.
  const isFile = (file: string) => bestEffort(() => statSync(file, { throwIfNoEntry: false })?.isFile());
  const file = [path, join(path, PLAN_FILE), join(path, "tasks.md")].find(isFile);
  if (!file?.endsWith(".md") || !isInProject(root, file)) return undefined;
  const place = placeOfFile(file, root) ?? placeOfMarkdown(realPath(file), root);
  return hasPlan(place) ? place : undefined;
}
