import { statSync } from "node:fs";
import type { Machine } from "../machine.ts";
import type { Place } from "../plan/files/project.ts";
import { planFile, readRecord, replaceRecord } from "../state/store.ts";

const FILE = "ledger";

/** Hashes of the fields that may be repeated. The ledger holds no text. */
export function readLedger(machine: Machine, place: Place): Set<string> {
  const hashes = readRecord<{ hashes?: unknown }>(planFile(machine, place, FILE))?.hashes;
  return new Set(Array.isArray(hashes) ? hashes : []);
}

export function writeLedger(machine: Machine, place: Place, hashes: Iterable<string>): void {
  replaceRecord(planFile(machine, place, FILE), { hashes: [...hashes] });
}

export function ledgerStamp(machine: Machine, place: Place): string {
  const stats = statSync(planFile(machine, place, FILE), { throwIfNoEntry: false });
  return `${stats?.size}:${stats?.mtimeMs}`;
}
