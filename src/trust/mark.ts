import { existsSync, lstatSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../error.ts";
import type { Machine } from "../machine.ts";
import { hasPlan, isInProject, PLAN_FILES, type Place, SEAL_FILE } from "../plan/files/project.ts";
import { claimRecord, planFile, readRecord, removeRecord } from "../state/store.ts";
import type { Cause } from "./standing.ts";

const RECORD = "sealed";
const SEAL_FILE_TEXT = `plankeep seal, format 1

This plan changed while an agent that had read outside content was at work.
Hooks repeat only its earlier text, and what a person releases with \`plankeep approve\`.
Keep this file with the plan, in version control too.
`;

/** Why the plan is sealed, or `undefined` while it is open. Either of the two marks is enough. */
export function sealOf(machine: Machine, place: Place): Cause | undefined {
  const record = planFile(machine, place, RECORD);
  if (!existsSync(record) && !hasSealFile(place)) return undefined;
  return readRecord<{ cause?: Cause }>(record)?.cause ?? { kind: "unknown" };
}

/** Makes whichever mark is missing. The file beside the plan is for copies and clones. */
export function seal(machine: Machine, place: Place, cause: Cause): void {
  if (!hasSealFile(place) && hasPlan(place) && isInProject(place.root, place.dir)) {
    // In a read-only project the private record alone holds the seal.
    bestEffort(() => writeFileSync(join(place.dir, SEAL_FILE), SEAL_FILE_TEXT, { flag: "wx" }));
  }
  claimRecord(planFile(machine, place, RECORD), { cause });
}

/** When a plan has left and taken its seal file along, as `archive` does, its place is free for a new one. */
export function freeIfVacated(machine: Machine, place: Place): void {
  if (hasSealFile(place) || PLAN_FILES.some((name) => existsSync(join(place.dir, name)))) return;
  removeRecord(planFile(machine, place, RECORD));
}

function hasSealFile({ dir }: Place): boolean {
  return lstatSync(join(dir, SEAL_FILE), { throwIfNoEntry: false }) !== undefined;
}
