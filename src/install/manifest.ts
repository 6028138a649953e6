import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { EntryKind } from "../hosts/setup.ts";
import { keyOf } from "../key.ts";
import { copyDir, type Machine } from "../machine.ts";
import { replace } from "../state/disk.ts";
import { readRecord, removeRecord } from "../state/records.ts";
import type { Receipt } from "./entries.ts";

/** What one install did in one host's folder. Paths of files are relative to that folder. */
export interface Manifest {
  readonly dir: string;
  readonly files: readonly string[];
  readonly receipts: Readonly<Record<string, Receipt>>;
  readonly createdFolders: readonly string[];
  /** Absent in records of 0.1.0, which used a resident wherever a host has one. */
  readonly entry?: EntryKind;
  /** What the person asked for with `--entry`, which an upgrade keeps. */
  readonly chosenEntry?: EntryKind;
  readonly isShared?: boolean;
  /** Only in records of 0.1.0, which had a runtime for each host. */
  readonly node?: string;
  readonly runtime?: string;
}

export const FORMAT = 1;

export function readManifest(machine: Machine, dir: string): Manifest | undefined {
  const manifest = readRecord<Manifest>(manifestFile(machine, dir), FORMAT);
  return manifest?.files && manifest.receipts && manifest.createdFolders ? manifest : undefined;
}

export function writeManifest(machine: Machine, manifest: Manifest): void {
  replace(manifestFile(machine, manifest.dir), JSON.stringify({ ...manifest, format: FORMAT }));
}

export function removeManifest(machine: Machine, dir: string): void {
  removeRecord(manifestFile(machine, dir));
}

/** Every install whose folder is still there, in any project. One whose record is damaged is empty. */
export function allManifests(machine: Machine): Partial<Manifest>[] {
  const shelf = join(copyDir(machine), "installs");
  const names = existsSync(shelf) ? readdirSync(shelf) : [];
  return names
    .map((name): Partial<Manifest> => readRecord<Manifest>(join(shelf, name), FORMAT) ?? {})
    .filter(({ dir }) => !dir || existsSync(dir));
}

function manifestFile(machine: Machine, dir: string): string {
  return join(copyDir(machine), "installs", keyOf(dir));
}
