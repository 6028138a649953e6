// The files that a run starts with: the task's, the arm's and the skill's.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, normalize, relative, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { ifPresent, PlankeepError } from "../error.ts";
import { decodeText } from "../plan/files/read.ts";
import { type Arm, MANIFEST, type Manifest } from "./experiment.ts";
import { withoutSection } from "./sections.ts";
import { invalidSuite, type Task } from "./suite.ts";

export const SKILL_FILE = "SKILL.md";

const USUAL_FOLDERS = /^(scripts|references|skills|hooks|commands|agents)\//;

/** Where each file comes from, by its path in the folder that it is copied to. */
export type Sources = ReadonlyMap<string, string>;

type Origin = Pick<Manifest, "suiteDir" | "arms">;

/** Where an arm's skill or plugin lies. */
export const folderOf = (arm?: Arm): string | undefined => (arm?.skill ?? arm?.plugin)?.dir;

function filesUnder(dir: string, ignore: string[] = []): [string, string][] {
  return globSync("**", { cwd: dir, dot: true, ignore: ["**/.git", ...ignore] })
    .sort()
    .map((path) => [path, join(dir, path)]);
}

/** A listed file keeps its path, unless that would lead out of the run's folder. */
export function placeOf(listed: string): string {
  const path = normalize(listed);
  return (isAbsolute(path) || path.startsWith("..") ? basename(path) : path).replaceAll("\\", "/");
}

function listedFiles({ suiteDir, arms }: Origin, task: Task, listed: string): [string, string][] {
  // skill-creator's paths start at the skill's folder, which holds the suite in evals/.
  const roots = [suiteDir, dirname(suiteDir), folderOf(arms[0]) ?? suiteDir];
  const source = roots.map((root) => resolve(root, listed)).find((path) => existsSync(path));
  if (!source)
    throw invalidSuite(`Eval ${task.id} lists ${listed}, which is not beside the suite or in the skill.`);
  if (!statSync(source).isDirectory()) return [[placeOf(listed), source]];
  return filesUnder(source).map(([path, file]) => [`${placeOf(listed)}/${path}`, file]);
}

function overlays({ suiteDir }: Origin, task: Task, folders: readonly string[]): [string, string][] {
  return folders.flatMap((listed) => {
    const folder = resolve(suiteDir, listed.replaceAll("{task}", task.name));
    if (ifPresent(() => statSync(folder))?.isDirectory()) return filesUnder(folder);
    throw invalidSuite(`Eval ${task.id} needs the folder ${folder}, which does not exist.`);
  });
}

function taskSources(origin: Origin, task: Task): [string, string][] {
  const files = task.files.flatMap((listed) => listedFiles(origin, task, listed));
  return [...files, ...overlays(origin, task, task.folders)];
}

/**
 * Tells a file's path within the skill under test, if it is part of it. A skill's folder may be a whole repository,
 * with inputs that every arm needs, so its parts are SKILL.md or a copy, its usual folders and what it names.
 */
function partFinder({ arms }: Origin): (file: string) => string | undefined {
  const dir = folderOf(arms[0]);
  if (!dir) return () => undefined;
  const text = arms[0]?.skill ? skillText(dir) : "";
  return (file) => {
    if (text && basename(file) === SKILL_FILE && skillText(dirname(file)) === text) return SKILL_FILE;
    const path = relative(realpathSync(dir), realpathSync(file)).replaceAll("\\", "/");
    const named = !/^(\.\.|evals)\//.test(path) && text.includes(path);
    return named || USUAL_FOLDERS.test(path) ? path : undefined;
  };
}

/** The parts of the skill that a task lists among its inputs. */
export function listedParts(origin: Origin, task: Task): string[] {
  const partOf = partFinder(origin);
  return taskSources(origin, task).flatMap(([path, file]) => (partOf(file) ? [path] : []));
}

/** Where a task lists a part of the skill, each arm gets its own version of it, and the baseline none. */
export function workSources(origin: Origin, task: Task, arm: Arm): Sources {
  const partOf = partFinder(origin);
  const ofTask = taskSources(origin, task).flatMap(([path, file]) => {
    const part = partOf(file);
    if (!part) return [[path, file] as const];
    const dir = folderOf(arm);
    const uncut = part !== SKILL_FILE || !arm.skill?.omitSections.length;
    return dir && uncut && existsSync(join(dir, part)) ? [[path, join(dir, part)] as const] : [];
  });
  return new Map([...ofTask, ...overlays(origin, task, arm.folders)]);
}

/** A skill's folder often holds its own suite and earlier results, which would give the answers away. */
export function skillSources(dir: string): Sources {
  const files = filesUnder(dir, ["evals", "evals.json"]);
  const giveaways = files
    .filter(([path]) => path.endsWith(`/${MANIFEST}`) || path.endsWith("/evals.json"))
    .map(([path]) => `${dirname(path)}/`);
  return new Map(files.filter(([path]) => !giveaways.some((folder) => path.startsWith(folder))));
}

export function skillText(dir: string, omitSections: readonly string[] = []): string {
  const file = join(dir, SKILL_FILE);
  const bytes = ifPresent(() => readFileSync(file));
  if (!bytes) throw new PlankeepError("no-skill", `${dir} holds no ${SKILL_FILE}.`, "Name a skill's folder.");
  return omitSections.reduce((text, heading) => {
    const rest = withoutSection(text, heading);
    if (rest === undefined) throw invalidSuite(`${file} has no section "${heading}" to omit.`);
    return rest;
  }, decodeText(bytes));
}
