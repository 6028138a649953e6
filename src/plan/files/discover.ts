import { type Dirent, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../../error.ts";
import { LOCATIONS } from "./formats.ts";
import {
  hasPlan,
  LINKED_DIR,
  linkedPlace,
  PLAN_FILE,
  PLANNING_DIR,
  type Place,
  possiblePlaces,
} from "./project.ts";

const LOCATION_DEPTH = 3;
const LINK_DEPTH = 16;
const PACKAGE_DEPTH = 2;
const NO_PACKAGE =
  /^(?:\..*|node_modules|vendor|venv|target|dist|build|tests?|fixtures|examples?|templates?)$/;
const OWN_PROJECT = [".git", PLANNING_DIR, PLAN_FILE];

/**
 * Every plan of a project, archived ones too: ours first, then other tools' by path. No plan is opened.
 * `inPackages` also looks for the tools' folders two levels down, which is more than a hook has time for.
 */
export function everyPlace(root: string, { inPackages = false } = {}): Place[] {
  const found = foldersToTry(root, "", inPackages ? PACKAGE_DEPTH : 0).flatMap(({ base, names }) =>
    LOCATIONS.filter(({ folder }) => names.includes(folder.split("/", 1).join())).flatMap(
      ({ folder, plans }) =>
        pathsBelow(join(root, base, folder), LOCATION_DEPTH)
          .filter((path) => plans.test(path))
          .map((path) => `${base}${folder}/${path}`),
    ),
  );
  const paths = new Set([...found, ...linkedPlaces(root).map(({ path }) => path)]);
  return [...possiblePlaces(root), ...[...paths].sort().map((path) => linkedPlace(root, path))].filter(
    hasPlan,
  );
}

/** The other tools' plans for which we keep notes or a log. The plan itself may have been moved since. */
export function linkedPlaces(root: string): Place[] {
  const folders = pathsBelow(join(root, LINKED_DIR), LINK_DEPTH).flatMap(
    (path) => /^(.+)\/[^/]+$/.exec(path)?.[1] ?? [],
  );
  return [...new Set(folders)].sort().map((folder) => linkedPlace(root, `${folder}.md`));
}

function foldersToTry(root: string, base: string, depth: number): { base: string; names: string[] }[] {
  const entries = entriesIn(join(root, base));
  const names = entries.map(({ name }) => name);
  if (base && OWN_PROJECT.some((name) => names.includes(name))) return [];
  const inner =
    depth > 0 ? entries.filter((entry) => entry.isDirectory() && !NO_PACKAGE.test(entry.name)) : [];
  return [{ base, names }, ...inner.flatMap(({ name }) => foldersToTry(root, `${base}${name}/`, depth - 1))];
}

function pathsBelow(dir: string, depth: number): string[] {
  return (depth > 0 ? entriesIn(dir) : []).flatMap((entry) =>
    entry.isDirectory()
      ? pathsBelow(join(dir, entry.name), depth - 1).map((path) => `${entry.name}/${path}`)
      : entry.name,
  );
}

/** A folder that we may not list holds no plan that we could use. */
function entriesIn(dir: string): Dirent[] {
  return (existsSync(dir) && bestEffort(() => readdirSync(dir, { withFileTypes: true }))) || [];
}
