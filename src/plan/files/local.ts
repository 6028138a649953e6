/** What belongs to one checkout and never to git: the active plan, and what commands remember between runs. */
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../../error.ts";
import { PLANNING_DIR, placeOf, ROOT_ID } from "./project.ts";
import { writableFile } from "./save.ts";

const LOCAL_DIR = ".local";

/** It is in the project, since a sandbox may let commands write nowhere else. */
export function localFile(root: string, name: string): string {
  return writableFile(placeOf(root, ROOT_ID), join(PLANNING_DIR, LOCAL_DIR, name));
}

export function makeLocalDir(root: string): void {
  makeIgnoring(root, join(PLANNING_DIR, LOCAL_DIR), "*\n");
}

/** Each branch would commit an active plan of its own, and the two would conflict. */
export function makePlanningDir(root: string): void {
  makeIgnoring(root, PLANNING_DIR, "/.gitignore\n/.active_plan\n");
}

function makeIgnoring(root: string, folder: string, patterns: string): void {
  const file = writableFile(placeOf(root, ROOT_ID), join(folder, ".gitignore"));
  if (existsSync(file)) return;
  mkdirSync(join(root, folder), { recursive: true });
  // Another command may have just written it.
  bestEffort(() => writeFileSync(file, patterns, { flag: "wx" }));
}
