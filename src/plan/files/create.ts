import { lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { bestEffort, errorCode, PlankeepError } from "../../error.ts";
import { oneLine } from "../../markdown/inline.ts";
import { FINDINGS_HEAD, type NewPlan, renderPlan } from "../editing/template.ts";
import { appendToJournal } from "../journal/write.ts";
import {
  FINDINGS_FILE,
  hasPlan,
  isInProject,
  PLAN_FILE,
  PLAN_FILES,
  PLANNING_DIR,
  type Place,
  PROGRESS_FILE,
  placeOf,
  possiblePlaces,
  ROOT_ID,
  SEAL_FILE,
} from "./project.ts";
import { refuseIfTooLarge, writing } from "./save.ts";
import { setActivePlan } from "./settings.ts";

const SLUG_LENGTH = 32;

/**
 * Creates a plan's three files: at the root for a project's first plan, else in a new folder. Nothing is overwritten.
 * A `name` asks for a folder in any case, named after it in place of the goal.
 */
export function createPlan(root: string, plan: NewPlan, now: number, name?: string): Place {
  if (!oneLine(plan.goal))
    throw new PlankeepError("usage", "A plan needs a goal.", 'Give it first: `plankeep new "<goal>"`.');
  const text = renderPlan(plan);
  refuseIfTooLarge(Buffer.byteLength(text));
  const atRoot = name === undefined && isRootFree(root) && createFile(join(root, PLAN_FILE), text);
  const place = atRoot ? placeOf(root, ROOT_ID) : claimFolder(root, datedName(name ?? plan.goal, now));
  if (!atRoot) createFile(join(place.dir, PLAN_FILE), text);
  createFile(join(place.dir, FINDINGS_FILE), FINDINGS_HEAD);
  appendToJournal(place, PROGRESS_FILE, now, plan.draft ? "Drafted the plan" : "Made the plan");
  if (!atRoot) setActivePlan(place);
  return place;
}

/** `2027-01-03-add-rate-limiting`, by the local date. Letters of any script are kept. */
export function datedName(goal: string, now: number): string {
  const date = new Date(now - new Date(now).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  const words = goal
    .slice(0, 200)
    .normalize("NFC")
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["plan"];
  const slug = [...words.join("-")];
  const cut = slug.slice(0, SLUG_LENGTH + 1).join("");
  return `${date}-${slug.length > SLUG_LENGTH ? cut.replace(/-[^-]*$/, "") : cut}`;
}

/** Makes a folder for a plan. A name that is taken, even by an archived plan, gets a number. */
export function claimFolder(root: string, id: string): Place {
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
    if (hasPlan(placeOf(root, `archive/${place.id}`))) continue;
    if (unlessTaken(place.dir, () => mkdirSync(place.dir))) return place;
  }
}

function isRootFree(root: string): boolean {
  const isThere = (name: string) => lstatSync(join(root, name), { throwIfNoEntry: false }) !== undefined;
  return ![...PLAN_FILES, SEAL_FILE].some(isThere) && !possiblePlaces(root).some(hasPlan);
}

function createFile(file: string, text: string): boolean {
  return unlessTaken(file, () => {
    try {
      writeFileSync(file, text, { flag: "wx" });
    } catch (error) {
      // Half a plan, as a full disk leaves it, would be read as a whole one.
      if ((error as NodeJS.ErrnoException).syscall === "write") bestEffort(() => rmSync(file));
      throw error;
    }
  });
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
