// The files that a run starts with: the task's, the arm's and the skill's.
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, normalize, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { ifPresent, PlankeepError } from "../error.ts";
import { decodeText } from "../plan/files/read.ts";
import { type Arm, MANIFEST, type Manifest } from "./experiment.ts";
import { withoutSection } from "./sections.ts";
import { invalidSuite, type Task } from "./suite.ts";

export const SKILL_FILE = "SKILL.md";

/** Where each file comes from, by its path in the folder that it is copied to. */
export type Sources = ReadonlyMap<string, string>;

type Origin = Pick<Manifest, "suiteDir" | "arms">;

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
  const roots = [suiteDir, dirname(suiteDir), arms[0]?.skill?.dir ?? suiteDir];
  const source = roots.map((root) => resolve(root, listed)).find((path) => existsSync(path));
  if (!source)
    throw invalidSuite(`Eval ${task.id} lists ${listed}, which is not beside the suite or in the skill.`);
  if (!statSync(source).isDirectory()) return [[placeOf(listed), source]];
  return filesUnder(source).map(([path, file]) => [`${placeOf(listed)}/${path}`, file]);
}

export function workSources(origin: Origin, task: Task, arm: Arm): Sources {
  const overlays = [...task.folders, ...arm.folders].flatMap((listed) => {
    const folder = resolve(origin.suiteDir, listed.replaceAll("{task}", task.name));
    if (ifPresent(() => statSync(folder))?.isDirectory()) return filesUnder(folder);
    throw invalidSuite(`Eval ${task.id} needs the folder ${folder}, which does not exist.`);
  });
  return new Map([...task.files.flatMap((listed) => listedFiles(origin, task, listed)), ...overlays]);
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
