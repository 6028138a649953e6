import { existsSync } from "node:fs";
import { join } from "node:path";
import { PlankeepError } from "../error.ts";
import { copyDir, type Machine } from "../machine.ts";
import { replace } from "../state/disk.ts";
import { readRecord } from "../state/records.ts";
import { findProgram } from "./discover.ts";
import { allManifests, FORMAT } from "./manifest.ts";

/** Absolute paths, since a host started from a desktop may have no Node on its PATH. */
export interface Runtimes {
  readonly node: string;
  /** Runs the command entry: Node, or Bun on request. */
  readonly runtime: string;
}

/** With no choice given, an upgrade keeps Bun if that was chosen before. */
export function chooseRuntimes(machine: Machine, choice?: "node" | "bun"): Runtimes {
  const node = thisNode();
  if (choice === "bun") return { node, runtime: findProgram(machine, "bun") ?? refuseBun() };
  const previous = choice === undefined ? recordedRuntimes(machine) : undefined;
  const keepsBun = previous && previous.runtime !== previous.node && existsSync(previous.runtime);
  return { node, runtime: keepsBun ? previous.runtime : node };
}

export function recordedRuntimes(machine: Machine): Runtimes | undefined {
  const earlier = allManifests(machine).flatMap(({ node, runtime }) =>
    node && runtime ? { node, runtime } : [],
  );
  const withBun = earlier.find(({ node, runtime }) => runtime !== node);
  return readRecord<Runtimes>(recordFile(machine), FORMAT) ?? withBun ?? earlier[0];
}

export function recordRuntimes(machine: Machine, runtimes: Runtimes): void {
  replace(recordFile(machine), JSON.stringify({ ...runtimes, format: FORMAT }));
}

function recordFile(machine: Machine): string {
  return join(copyDir(machine), "runtimes");
}

/** Homebrew deletes a version's own folder on upgrade, and keeps a link that stays. */
function thisNode(): string {
  const linked = process.execPath.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/");
  return existsSync(linked) ? linked : process.execPath;
}

function refuseBun(): never {
  throw new PlankeepError("no-bun", "There is no `bun` on PATH.", "Install Bun, or leave out --runtime.");
}
