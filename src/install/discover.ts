import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { PlankeepError } from "../error.ts";
import type { Host } from "../hosts/host.ts";
import type { Machine } from "../machine.ts";
import { readManifest } from "./manifest.ts";
import type { Runtimes } from "./site.ts";

export function isPresent(host: Host, machine: Machine): boolean {
  return existsSync(host.userDir(machine)) || findProgram(machine, host.program) !== undefined;
}

/** With no choice given, an upgrade keeps the runtime that was chosen before. */
export function runtimesFor(machine: Machine, dir: string, choice?: "node" | "bun"): Runtimes {
  const node = thisNode();
  if (choice === "bun") return { node, runtime: findProgram(machine, "bun") ?? refuseBun() };
  const previous = choice === undefined ? readManifest(machine, dir) : undefined;
  const keepsBun = previous && previous.runtime !== previous.node && existsSync(previous.runtime);
  return { node, runtime: keepsBun ? previous.runtime : node };
}

/** Homebrew deletes a version's own folder on upgrade, and keeps a link that stays. */
export function thisNode(): string {
  const linked = process.execPath.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/");
  return existsSync(linked) ? linked : process.execPath;
}

function findProgram({ env }: Machine, name: string): string | undefined {
  const names = process.platform === "win32" ? [`${name}.exe`, `${name}.cmd`] : [name];
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders
    .flatMap((folder) => names.map((each) => join(folder, each)))
    .find((file) => existsSync(file));
}

function refuseBun(): never {
  throw new PlankeepError("no-bun", "There is no `bun` on PATH.", "Install Bun, or leave out --runtime.");
}
