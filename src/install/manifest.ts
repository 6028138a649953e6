import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { keyOf } from "../key.ts";
import { copyDir, type Machine } from "../machine.ts";
import { replace } from "../state/disk.ts";
import { readRecord, removeRecord } from "../state/records.ts";
import type { Receipt } from "./entries.ts";
import type { Runtimes } from "./site.ts";

/** What one install did in one host's folder. Paths of files are relative to that folder. */
export interface Manifest extends Runtimes {
  readonly dir: string;
  readonly files: readonly string[];
  readonly receipts: Readonly<Record<string, Receipt>>;
  readonly createdFolders: readonly string[];
}

const FORMAT = 1;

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

/** The host folders that hold an install, in any project. One whose record is damaged counts as unnamed. */
export function installedDirs(machine: Machine): (string | undefined)[] {
  const shelf = join(copyDir(machine), "installs");
  const names = existsSync(shelf) ? readdirSync(shelf) : [];
  return names
    .map((name) => readRecord<Manifest>(join(shelf, name), FORMAT)?.dir)
    .filter((dir) => !dir || existsSync(dir));
}

function manifestFile(machine: Machine, dir: string): string {
  return join(copyDir(machine), "installs", keyOf(dir));
}
