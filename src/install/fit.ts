/** Which entry works in a host as it is on this machine, if any does. */
import type { Host } from "../hosts/host.ts";
import { type EntryKind, isOlder, type Obstacle, type Problem } from "../hosts/setup.ts";
import type { Machine } from "../machine.ts";
import { readConfigData } from "./config-file.ts";

export type Fit =
  /** `reason` says why the slower entry was picked. */
  { readonly entry: EntryKind; readonly reason?: string } | { readonly refusal: Problem };

/** `project` is the root of a project whose settings count too. */
export function obstaclesIn(
  host: Host,
  machine: Machine,
  project: string | undefined,
  version: string | undefined,
): Obstacle[] {
  const tooOld = (needed: string | undefined, stops: Obstacle["stops"], what: string): Obstacle[] => {
    if (!isOlder(version, needed)) return [];
    const cause = `${what} needs ${host.name} ${needed} or later, and this is ${version}.`;
    return [{ stops, cause, fix: `Upgrade ${host.name}.` }];
  };
  return [
    ...tooOld(host.versions?.oldest, "install", "`plankeep install`"),
    ...tooOld(host.versions?.resident, "resident", "The resident entry"),
    ...(host.obstacles?.(machine, project, readConfigData) ?? []),
  ];
}

export function stopping(entry: EntryKind, obstacles: readonly Obstacle[]): Obstacle[] {
  return obstacles.filter(({ stops }) => stops !== "resident" || entry === "resident");
}

/** `doubt` is a reason to do without a resident unless the person has `chosen` one. */
export function chooseEntry(obstacles: readonly Obstacle[], chosen?: EntryKind, doubt?: string): Fit {
  const reason = chosen ? undefined : (obstacles[0]?.cause ?? doubt);
  const entry = chosen ?? (reason ? "command" : "resident");
  const [refusal] = stopping(entry, obstacles);
  return refusal ? { refusal } : { entry, reason };
}
