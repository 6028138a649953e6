/** What belongs to one checkout and never to git: the active plan, and what commands remember between runs. */
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../../error.ts";
import { isInProject, PLANNING_DIR, placeOf, ROOT_ID } from "./project.ts";
import { writableFile } from "./save.ts";

const LOCAL_DIR = ".local";
const NOT_FOR_GIT = "/.gitignore\n/.active_plan\n";

/** It is in the project, since a sandbox may let commands write nowhere else. */
export function localFile(root: string, name: string): string {
  return join(root, PLANNING_DIR, LOCAL_DIR, name);
}

/** Makes room for a local file, and gives the path at which it is safe to write it. */
export function writableLocalFile(root: string, name: string): string {
  makeIgnoring(root, join(PLANNING_DIR, LOCAL_DIR), "*\n");
  return writableFile(placeOf(root, ROOT_ID), localFile(root, name));
}

/** What `uninstall --purge` removes: the local folder, or all of `.planning` if it holds nothing of the user's. */
export function localLeftovers(root: string): string[] {
  const [planning, local] = [join(root, PLANNING_DIR), localFile(root, "")];
  if (!existsSync(local) || !isInProject(root, local)) return [];
  const isOurs = (name: string) =>
    name === LOCAL_DIR ||
    (name === ".gitignore" && readFileSync(join(planning, name), "utf8") === NOT_FOR_GIT);
  return [readdirSync(planning).every(isOurs) ? planning : local];
}

/** Each branch would commit an active plan of its own, and the two would conflict. */
export function makePlanningDir(root: string): void {
  makeIgnoring(root, PLANNING_DIR, NOT_FOR_GIT);
}

function makeIgnoring(root: string, folder: string, patterns: string): void {
  if (existsSync(join(root, folder, ".gitignore"))) return;
  const file = writableFile(placeOf(root, ROOT_ID), join(folder, ".gitignore"));
  mkdirSync(join(root, folder), { recursive: true });
  // Another command may have just written it.
  bestEffort(() => writeFileSync(file, patterns, { flag: "wx" }));
}
