/** Finds room for a new plan. */
import { lstatSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { errorCode, PlankeepError } from "../../error.ts";
import {
  hasPlan,
  isInProject,
  PLAN_FILES,
  PLANNING_DIR,
  type Place,
  placeOf,
  possiblePlaces,
  SEAL_FILE,
} from "./project.ts";
import { writing } from "./save.ts";

const SLUG_LENGTH = 32;

/** `2027-01-03`, by the local clock. */
export function dateOf(now: number): string {
  return new Date(now - new Date(now).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** `2027-01-03-add-rate-limiting`. Letters of any script are kept. */
export function datedName(goal: string, now: number): string {
  const words = goal
    .slice(0, 200)
    .normalize("NFC")
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["plan"];
  const slug = [...words.join("-")];
  const cut = slug.slice(0, SLUG_LENGTH + 1).join("");
  return `${dateOf(now)}-${slug.length > SLUG_LENGTH ? cut.replace(/-[^-]*$/, "") : cut}`;
}

/** Makes a folder for a plan. A name that is taken, even in the archive by a plan other than `owner`, gets a number. */
export function claimFolder(root: string, id: string, owner?: Place): Place {
  const parent = dirname(placeOf(root, id).dir);
  if (![join(root, PLANNING_DIR), parent].every((folder) => isInProject(root, folder))) {
    throw new PlankeepError(
      "outside-project",
      `${parent} is a link that leads outside the project.`,
      "Replace the link with a folder.",
    );
  }
  writing(parent, () => mkdirSync(parent, { recursive: true }));
  for (let count = 1; ; count++) {
    const place = placeOf(root, count > 1 ? `${id}-${count}` : id);
    const archived = placeOf(root, `archive/${place.id}`);
    if (archived.id !== owner?.id && hasPlan(archived)) continue;
    if (unlessTaken(place.dir, () => mkdirSync(place.dir))) return place;
  }
}

export function isRootFree(root: string): boolean {
  const isThere = (name: string) => lstatSync(join(root, name), { throwIfNoEntry: false }) !== undefined;
  return ![...PLAN_FILES, SEAL_FILE].some(isThere) && !possiblePlaces(root).some(hasPlan);
}

/** Of several processes that create a path at once, one gets `true`. */
function unlessTaken(path: string, create: () => void): boolean {
  return writing(path, () => {
    try {
      create();
      return true;
    } catch (error) {
      if (errorCode(error) === "EEXIST") return false;
      throw error;
    }
  });
}
