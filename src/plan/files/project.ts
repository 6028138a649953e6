import { existsSync, lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { ifPresent } from "../../error.ts";
import type { Env } from "../../machine.ts";

export const PLAN_FILE = "task_plan.md";
export const FINDINGS_FILE = "findings.md";
export const PROGRESS_FILE = "progress.md";
export const PLAN_FILES = [PLAN_FILE, FINDINGS_FILE, PROGRESS_FILE] as const;
export const SEAL_FILE = ".plan-sealed";
export const MODE_FILE = ".mode";
export const PLANNING_DIR = ".planning";
const ARCHIVE = "archive";
const ARCHIVE_DIR = `${PLANNING_DIR}/${ARCHIVE}`;
export const ACTIVE_FILE = `${PLANNING_DIR}/.active_plan`;
export const ROOT_ID = "root";

const STICKY_AND_OPEN = 0o1002;
const IN_PLANNING = /[\\/]\.planning(?:[\\/]((?:archive[\\/])?[^\\/]+))?$/;

/** Where one plan's files are. */
export interface Place {
  /** The project's real path. */
  readonly root: string;
  /** `root`, a folder name under `.planning/`, or `archive/` and a folder name. */
  readonly id: string;
  readonly dir: string;
  /** The plan file, relative to the project and with forward slashes. */
  readonly path: string;
}

/**
 * The nearest folder that holds plans, looking upward no further than the git root.
 * With no plans yet it is the git root, or failing that the folder itself.
 */
export function findProject(folder: string, env: Env): string {
  if (env.PWF_PLAN_ROOT) return realpathSync.native(resolve(folder, env.PWF_PLAN_ROOT));
  // A plan's own folder holds a plan file too, yet belongs to the project above `.planning`.
  const outsidePlanning = realPath(folder).replace(IN_PLANNING, "");
  for (let dir = outsidePlanning; ; dir = dirname(dir)) {
    const isProject = [PLAN_FILE, PLANNING_DIR, ".git"].some((name) => existsSync(join(dir, name)));
    if (isProject) return dir !== outsidePlanning && isShared(dir) ? outsidePlanning : dir;
    if (dir === dirname(dir)) return outsidePlanning;
  }
}

/** Anyone can leave a plan in a folder such as /tmp, so it is no project to the folders below it. */
function isShared(dir: string): boolean {
  return (statSync(dir).mode & STICKY_AND_OPEN) === STICKY_AND_OPEN;
}

/** Where the plan with this id is or would be. The id must come from this project, not from a user. */
export function placeOf(root: string, id: string): Place {
  const folder = id === ROOT_ID ? "" : `${PLANNING_DIR}/${id}/`;
  return { root, id, dir: resolve(root, folder), path: folder + PLAN_FILE };
}

export function hasPlan({ dir }: Place): boolean {
  return existsSync(join(dir, PLAN_FILE));
}

/** Every folder that could hold a plan's files: the root first, then by name, then the archive. */
export function possiblePlaces(root: string): Place[] {
  const live = namesIn(join(root, PLANNING_DIR)).filter((name) => name !== ROOT_ID && name !== ARCHIVE);
  const archived = namesIn(join(root, ARCHIVE_DIR)).map((name) => `${ARCHIVE}/${name}`);
  return [ROOT_ID, ...live, ...archived].map((id) => placeOf(root, id));
}

export function livePlaces(root: string): Place[] {
  return possiblePlaces(root).filter((place) => !isArchived(place) && hasPlan(place));
}

export function archivedPlaces(root: string): Place[] {
  return possiblePlaces(root).filter((place) => isArchived(place) && hasPlan(place));
}

export function isArchived({ id }: Place): boolean {
  return id.startsWith(`${ARCHIVE}/`);
}

/** The plan that a file belongs to, going by its name alone. The file need not exist yet. */
export function placeOfFile(file: string): Place | undefined {
  const path = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ? realPath(file) : file;
  if (!PLAN_FILES.some((name) => name === basename(path).toLowerCase())) return undefined;
  const dir = realPath(dirname(path));
  const [inPlanning, id] = dir.match(IN_PLANNING) ?? [];
  if (inPlanning === undefined || id === undefined) return placeOf(dir, ROOT_ID);
  return placeOf(dir.slice(0, -inPlanning.length), id.replace("\\", "/"));
}

/** Whether a path, with its links followed, lies in the project. */
export function isInProject(root: string, path: string): boolean {
  return (realPath(path) + sep).startsWith(root.endsWith(sep) ? root : root + sep);
}

function realPath(path: string): string {
  return ifPresent(() => realpathSync.native(path)) ?? resolve(path);
}

function namesIn(dir: string): string[] {
  return (existsSync(dir) ? (ifPresent(() => readdirSync(dir)) ?? []) : [])
    .filter((name) => !name.startsWith("."))
    .sort();
}
