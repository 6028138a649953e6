import { existsSync, lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { ifPresent } from "../../error.ts";
import { type Env, homeIn } from "../../machine.ts";
import type { Format } from "../model.ts";
import { locate } from "./formats.ts";
import { isSubmodule } from "./repository.ts";

export const PLAN_FILE = "task_plan.md";
export const FINDINGS_FILE = "findings.md";
export const PROGRESS_FILE = "progress.md";
export const PLAN_FILES = [PLAN_FILE, FINDINGS_FILE, PROGRESS_FILE] as const;
export const SEAL_FILE = ".plan-sealed";
export const MODE_FILE = ".mode";
export const PLANNING_DIR = ".planning";
const ARCHIVE = "archive";
const ARCHIVE_DIR = `${PLANNING_DIR}/${ARCHIVE}`;
const LINKED = "linked";
export const LINKED_DIR = `${PLANNING_DIR}/${LINKED}`;
export const SIDE_FILE = "notes.md";
export const ACTIVE_FILE = `${PLANNING_DIR}/.active_plan`;
export const ROOT_ID = "root";

const STICKY_AND_OPEN = 0o1002;
const IN_PLANNING = /[\\/]\.planning(?:[\\/](linked[\\/].+|(?:archive[\\/])?[^\\/]+))?$/;
const OUR_ID = /^(?:archive\/)?[^/]+$/;

/** Where one plan's files are. */
export interface Place {
  /** The project's real path. */
  readonly root: string;
  /** `root`, a folder name under `.planning/`, or `archive/` and a folder name. For another tool's plan, its path. */
  readonly id: string;
  readonly format: Format;
  /** The plan file. */
  readonly file: string;
  /** The same, relative to the project and with forward slashes. */
  readonly path: string;
  /** Where its findings and log are. For another tool's plan, a folder in `.planning/linked/` that may not exist yet. */
  readonly dir: string;
  /** Where the rules, decisions and errors of another tool's plan are, so that its own file keeps its shape. */
  readonly sideFile?: string;
}

/**
 * The nearest folder that holds plans, looking upward no further than the git root. A submodule is no such root.
 * With no plans yet it is the git root, or failing that the folder itself.
 */
export function findProject(folder: string, env: Env): string {
  if (env.PWF_PLAN_ROOT) return realpathSync.native(resolve(folder, env.PWF_PLAN_ROOT));
  // A plan's own folder holds a plan file too, yet belongs to the project above `.planning`.
  const outsidePlanning = realPath(folder).replace(IN_PLANNING, "");
  return projectAround(outsidePlanning, env) ?? outsidePlanning;
}

/** The project at or above a real path. */
function projectAround(folder: string, env: Env): string | undefined {
  for (let dir = folder; ; dir = dirname(dir)) {
    const has = (name: string) => existsSync(join(dir, name));
    if (has(PLAN_FILE) || has(PLANNING_DIR) || (has(".git") && !isSubmodule(dir)))
      return dir !== folder && holdsUnrelatedWork(dir, env) ? undefined : dir;
    if (dir === dirname(dir)) return undefined;
  }
}

/** The home folder is no project to the folders below it. Nor is one such as /tmp, where anyone can leave a plan. */
function holdsUnrelatedWork(dir: string, env: Env): boolean {
  return (statSync(dir).mode & STICKY_AND_OPEN) === STICKY_AND_OPEN || dir === realPath(homeIn(env));
}

/** Where the plan with this id is or would be. The id must come from this project, not from a user. */
export function placeOf(root: string, id: string): Place {
  if (!OUR_ID.test(id)) return linkedPlace(root, id.replace(/^\.\//, ""));
  const folder = id === ROOT_ID ? "" : `${PLANNING_DIR}/${id}/`;
  const dir = resolve(root, folder);
  return { root, id, format: "plankeep", file: join(dir, PLAN_FILE), path: folder + PLAN_FILE, dir };
}

/** The place of a Markdown file that is used as a plan where it lies. `path` is from the project. */
export function linkedPlace(root: string, path: string): Place {
  const dir = join(root, LINKED_DIR, path.slice(0, -".md".length));
  return {
    root,
    id: OUR_ID.test(path) ? `./${path}` : path,
    format: locate(`/${path}`)?.format ?? "markdown",
    file: join(root, path),
    path,
    dir,
    sideFile: join(dir, SIDE_FILE),
  };
}

export function isOurs({ format }: Place): boolean {
  return format === "plankeep";
}

export function hasPlan({ file }: Place): boolean {
  return existsSync(file);
}

/** Every folder that could hold a plan of ours: the root first, then by name, then the archive. */
export function possiblePlaces(root: string): Place[] {
  const live = namesIn(join(root, PLANNING_DIR)).filter((name) => ![ROOT_ID, ARCHIVE, LINKED].includes(name));
  const archived = namesIn(join(root, ARCHIVE_DIR)).map((name) => `${ARCHIVE}/${name}`);
  return [ROOT_ID, ...live, ...archived].map((id) => placeOf(root, id));
}

/** Our own plans, outside the archive. `everyPlace` finds other tools' too. */
export function livePlaces(root: string): Place[] {
  return possiblePlaces(root).filter((place) => !isArchived(place) && hasPlan(place));
}

export function archivedPlaces(root: string): Place[] {
  return possiblePlaces(root).filter((place) => isArchived(place) && hasPlan(place));
}

export function isArchived(place: Place): boolean {
  return isOurs(place) ? place.id.startsWith(`${ARCHIVE}/`) : locate(`/${place.path}`)?.isArchived === true;
}

/**
 * The plan that a file belongs to, going by its path alone: one of our files, a file where another tool keeps its
 * plans, or any Markdown file that has been used as a plan. The file need not exist yet.
 */
export function placeOfFile(file: string, project?: string): Place | undefined {
  const path = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ? realPath(file) : file;
  const name = basename(path).toLowerCase();
  if (!name.endsWith(".md")) return undefined;
  const dir = realPath(dirname(path));
  const [inPlanning = "", folder] = dir.match(IN_PLANNING) ?? [];
  const id = folder?.replaceAll("\\", "/");
  const root = dir.slice(0, dir.length - inPlanning.length);
  if (id?.startsWith(`${LINKED}/`)) return linkedPlace(root, `${id.slice(LINKED.length + 1)}.md`);
  const ours = id ? placeOf(root, id) : placeOf(dir, ROOT_ID);
  // Many projects have a progress.md that has nothing to do with us.
  if (name === PLAN_FILE || ((name === FINDINGS_FILE || name === PROGRESS_FILE) && hasPlan(ours)))
    return ours;
  const place = placeOfMarkdown(join(dir, basename(path)), project);
  return locate(`/${place.path}`) || existsSync(join(place.dir, PROGRESS_FILE)) ? place : undefined;
}

/** Any Markdown file as a plan. `project` serves where nothing around the file marks one. */
export function placeOfMarkdown(file: string, project?: string): Place {
  const folder = resolve(locate(file.replaceAll(sep, "/"))?.base || dirname(file));
  const root = projectAround(folder, {}) ?? project ?? folder;
  return linkedPlace(root, relative(root, file).replaceAll(sep, "/"));
}

/** Whether a path, with its links followed, lies in the project. */
export function isInProject(root: string, path: string): boolean {
  return (realPath(path) + sep).startsWith(root.endsWith(sep) ? root : root + sep);
}

/** With links followed, as far as the path exists. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  const parent = dirname(absolute);
  const real = ifPresent(() => realpathSync.native(absolute));
  return real ?? (parent === absolute ? absolute : join(realPath(parent), basename(absolute)));
}

function namesIn(dir: string): string[] {
  return (existsSync(dir) ? (ifPresent(() => readdirSync(dir)) ?? []) : [])
    .filter((name) => !name.startsWith("."))
    .sort();
}
