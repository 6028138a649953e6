import { existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { ifPresent } from "../error.ts";
import type { Env } from "../machine.ts";

export const PLAN_FILE = "task_plan.md";
export const FINDINGS_FILE = "findings.md";
export const PROGRESS_FILE = "progress.md";
export const PLAN_FILES = [PLAN_FILE, FINDINGS_FILE, PROGRESS_FILE] as const;
export const SEAL_FILE = ".plan-sealed";
export const MODE_FILE = ".mode";
export const PLANNING_DIR = ".planning";
export const ARCHIVE_DIR = `${PLANNING_DIR}/archive`;
export const ACTIVE_FILE = `${PLANNING_DIR}/.active_plan`;
export const ROOT_ID = "root";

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
  const start = ifPresent(() => realpathSync.native(folder)) ?? resolve(folder);
  // A plan's own folder holds a plan file too, yet belongs to the project above `.planning`.
  const outsidePlanning = start.replace(/[\\/]\.planning([\\/](archive[\\/])?[^\\/]+)?$/, "");
  for (let dir = outsidePlanning; ; dir = dirname(dir)) {
    if ([PLAN_FILE, PLANNING_DIR, ".git"].some((name) => existsSync(join(dir, name)))) return dir;
    if (dir === dirname(dir)) return outsidePlanning;
  }
}

/** Where the plan with this id is or would be. The id must come from this project, not from a user. */
export function placeOf(root: string, id: string): Place {
  const folder = id === ROOT_ID ? "" : `${PLANNING_DIR}/${id}/`;
  return { root, id, dir: resolve(root, folder), path: folder + PLAN_FILE };
}

export function hasPlan({ dir }: Place): boolean {
  return existsSync(join(dir, PLAN_FILE));
}

/** Every plan that is not archived: the root plan first, then by folder name. */
export function livePlaces(root: string): Place[] {
  const ids = [ROOT_ID, ...foldersIn(join(root, PLANNING_DIR)).filter((name) => name !== ROOT_ID)];
  return ids.map((id) => placeOf(root, id)).filter(hasPlan);
}

export function archivedPlaces(root: string): Place[] {
  const names = foldersIn(join(root, ARCHIVE_DIR));
  return names.map((name) => placeOf(root, `archive/${name}`)).filter(hasPlan);
}

function foldersIn(dir: string): string[] {
  return (ifPresent(() => readdirSync(dir)) ?? []).filter((name) => !name.startsWith(".")).sort();
}
