import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { copyDir, launcherPath, type Machine } from "../machine.ts";
import { type Change, changeTo } from "./change.ts";
import { launchers } from "./site.ts";

/** Brings the stable copy in line with the built program in `dist`. */
export function copyChanges(machine: Machine, dist: string, node: string): Change[] {
  const target = join(copyDir(machine), "dist");
  const wanted = globSync("**/*.{cjs,mjs,txt}", { cwd: dist }).sort();
  // A chunk's compiled code lies beside it, under a longer name.
  const isWanted = (name: string) => wanted.includes(name.replace(/(?<=\.cjs)\..*\.cache$/, ""));
  const stale = globSync("**", { cwd: target }).filter((name) => !isWanted(name));
  const bin = dirname(launcherPath(machine));
  return [
    ...wanted.flatMap((name) => changeTo(join(target, name), readFileSync(join(dist, name)))),
    ...stale.flatMap((name) => changeTo(join(target, name), undefined)),
    ...Object.entries(launchers(machine, node)).flatMap(([name, text]) => changeTo(join(bin, name), text)),
  ];
}
