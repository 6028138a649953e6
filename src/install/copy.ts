import { readFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { copyDir, type Machine } from "../machine.ts";
import { type Change, changeTo } from "./change.ts";
import { launchers } from "./launchers.ts";
import type { Runtimes } from "./runtimes.ts";

/** Brings the stable copy in line with the built program in `dist`. */
export function copyChanges(machine: Machine, dist: string, runtimes: Runtimes): Change[] {
  const programs = globSync("**/*.{cjs,mjs,txt}", { cwd: dist }).sort();
  const wanted = new Map<string, string | Buffer>([
    ...programs.map((name) => [`dist/${name}`, readFileSync(join(dist, name))] as const),
    ...Object.entries(launchers(machine, runtimes)).map(([name, text]) => [`bin/${name}`, text] as const),
  ]);
  // A chunk's compiled code lies beside it, under a longer name.
  const isStale = (name: string) => !wanted.has(name.replace(/(?<=\.cjs)\..*\.cache$/, ""));
  const stale = globSync("{bin,dist}/**", { cwd: copyDir(machine) }).filter(isStale);
  return [...wanted.keys(), ...stale].flatMap((name) =>
    changeTo(join(copyDir(machine), name), wanted.get(name)),
  );
}
