import { copyFileSync, existsSync, lstatSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, PlankeepError } from "../../error.ts";
import { activeId } from "./active.ts";
import { claimFolder } from "./create.ts";
import { isArchived, isOurs, MODE_FILE, PLAN_FILES, type Place, ROOT_ID, SEAL_FILE } from "./project.ts";
import { writing } from "./save.ts";
import { clearActivePlan } from "./settings.ts";

/** Moves a plan to `.planning/archive/`, with its seal and its mode. A root plan is given `rootName` there. */
export function archivePlan(place: Place, rootName: string): Place {
  if (!isOurs(place))
    throw new PlankeepError(
      "not-ours",
      "That plan is another tool's, so it stays where it is.",
      "Archive it with that tool.",
    );
  if (isArchived(place))
    throw new PlankeepError(
      "archived",
      "That plan is archived already.",
      "`plankeep list --all` shows archived plans.",
    );
  const paths = [place.dir, ...PLAN_FILES.map((name) => join(place.dir, name))];
  if (paths.some((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())) {
    throw new PlankeepError(
      "linked-plan",
      "The plan's folder or one of its files is a link, which moving would break.",
      "Replace the link with what it leads to.",
    );
  }
  const target = claimFolder(place.root, `archive/${place.id === ROOT_ID ? rootName : place.id}`);
  writing(target.dir, () => (place.id === ROOT_ID ? moveFiles(place, target) : moveFolder(place, target)));
  if (activeId(place.root) === place.id) clearActivePlan(place.root);
  return target;
}

/** Moves a plan from the archive to a folder under `.planning/`. */
export function restorePlan(place: Place): Place {
  const name = place.id.slice("archive/".length);
  const target = claimFolder(place.root, name, place);
  writing(target.dir, () => moveFolder(place, target));
  return target;
}

function moveFolder(from: Place, to: Place): void {
  // Windows does not rename onto a folder, even an empty one.
  rmdirSync(to.dir);
  renameSync(from.dir, to.dir);
}

/** A seal file arrives first and leaves last, so that an interrupted move releases nothing. */
function moveFiles(from: Place, to: Place): void {
  const seal = join(from.dir, SEAL_FILE);
  if (existsSync(seal)) copyFileSync(seal, join(to.dir, SEAL_FILE));
  for (const name of [...PLAN_FILES, MODE_FILE])
    ifPresent(() => renameSync(join(from.dir, name), join(to.dir, name)));
  rmSync(seal, { force: true });
}
