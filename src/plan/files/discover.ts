import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../../error.ts";
import { LOCATIONS } from "./formats.ts";
import { hasPlan, LINKED_DIR, linkedPlace, type Place, possiblePlaces } from "./project.ts";

const LOCATION_DEPTH = 3;
const LINK_DEPTH = 16;

/** Every plan of a project, archived ones too: ours first, then other tools' by path. No plan is opened. */
export function everyPlace(root: string): Place[] {
  const found = LOCATIONS.flatMap(({ folder, plans }) =>
    pathsBelow(join(root, folder), LOCATION_DEPTH)
      .filter((path) => plans.test(path))
      .map((path) => `${folder}/${path}`),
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

function pathsBelow(dir: string, depth: number): string[] {
  // A folder that we may not list holds no plan that we could use.
  const entries =
    depth > 0 && existsSync(dir) ? bestEffort(() => readdirSync(dir, { withFileTypes: true })) : [];
  return (entries ?? []).flatMap((entry) =>
    entry.isDirectory()
      ? pathsBelow(join(dir, entry.name), depth - 1).map((path) => `${entry.name}/${path}`)
      : entry.name,
  );
}
