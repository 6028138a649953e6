import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { copyDir, launcherPath, type Machine } from "../machine.ts";
import { type Change, changeTo } from "./change.ts";
import { launchers } from "./site.ts";

/** Brings the stable copy in line with the built program in `dist`. */
export function copyChanges(machine: Machine, dist: string, node: string): Change[] {
  const target = join(copyDir(machine), "dist");
  const wanted = programFiles(dist);
  const stale = programFiles(target).filter((name) => !wanted.includes(name));
  const bin = dirname(launcherPath(machine));
  return [
    ...wanted.flatMap((name) => changeTo(join(target, name), readFileSync(join(dist, name)))),
    ...stale.flatMap((name) => changeTo(join(target, name), undefined)),
    ...Object.entries(launchers(machine, node)).flatMap(([name, text]) => changeTo(join(bin, name), text)),
  ];
}

function programFiles(dist: string): string[] {
  return globSync("**/*.{cjs,mjs,txt}", { cwd: dist }).sort();
}
