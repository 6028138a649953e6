import { existsSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../error.ts";
import type { Host } from "../hosts/host.ts";
import type { EntryKind, Setup, Site } from "../hosts/setup.ts";
import { applyChange, type Change, changeTo, foldersNeeded } from "./change.ts";
import { configChanges, type Edit } from "./configs.ts";
import { type Receipt, withEntries, withoutEntries } from "./entries.ts";
import { type Manifest, readManifest, removeManifest, writeManifest } from "./manifest.ts";

/** What installing in or uninstalling from one host would change. Nothing has happened until `apply`. */
export interface Job {
  readonly host: Host;
  /** The host's folder. */
  readonly dir: string;
  /** Every file that holds something of ours, whether or not it changes now. */
  readonly files: readonly string[];
  readonly changes: readonly Change[];
  readonly nextStep?: string;
  apply(): void;
}

export function installJob(host: Host, site: Site, chosenEntry?: EntryKind): Job {
  const { machine, dir, entry, isShared } = site;
  const setup = host.setup(site);
  const previous = readManifest(machine, dir);
  const changes = [
    ...Object.entries(setup.files).flatMap(([name, text]) => {
      const standIn = setup.standIns?.[name];
      return standIn && changeTo(join(dir, name), standIn).length === 0
        ? []
        : changeTo(join(dir, name), text);
    }),
    ...(previous?.files ?? []).flatMap((name) =>
      name in setup.files ? [] : changeTo(join(dir, name), undefined),
    ),
  ];
  const receipts: Record<string, Receipt> = {};
  const edits = editsOf(dir, configNames(setup, previous), (name) => (config) => {
    const { text, receipt } = withEntries(config, setup.entries[name] ?? [], previous?.receipts[name]);
    receipts[name] = receipt;
    return config.exists || text ? text : undefined;
  });
  changes.push(...configChanges(host, site, edits));
  const createdFolders = [...new Set([...foldersNeeded(changes), ...(previous?.createdFolders ?? [])])];
  const manifest: Manifest = {
    dir,
    entry,
    chosenEntry,
    isShared,
    files: Object.keys(setup.files),
    receipts,
    createdFolders,
  };
  return {
    host,
    dir,
    files: filesOf(host, site),
    changes,
    nextStep: setup.nextStep,
    apply() {
      // The manifest goes first, so that an install that is cut short can still be undone.
      if (changes.length > 0 || previous?.entry !== entry || previous.chosenEntry !== chosenEntry)
        writeManifest(machine, manifest);
      changes.forEach(applyChange);
    },
  };
}

/** Works from the manifest, and from what an install would declare in case the manifest is lost. */
export function uninstallJob(host: Host, site: Site): Job {
  const { machine, dir } = site;
  const setup = host.setup(site);
  const previous = readManifest(machine, dir);
  // With no sign of an install, a rule like one of ours is the user's own.
  const nothingAdded = isInstalled(host, site) ? undefined : { added: [], created: false };
  const files = new Set([...Object.keys(setup.files), ...(previous?.files ?? [])]);
  const edits = editsOf(
    dir,
    configNames(setup, previous),
    (name) => (config) =>
      withoutEntries(config, setup.entries[name] ?? [], previous?.receipts[name] ?? nothingAdded),
  );
  const folders = previous ? [...previous.createdFolders, ...(setup.hostFolders ?? [])] : [];
  const changes = [
    ...configChanges(host, site, edits),
    ...[...files].flatMap((name) => changeTo(join(dir, name), undefined)),
  ];
  return {
    host,
    dir,
    files: [...files, ...configNames(setup, previous)].map((name) => join(dir, name)),
    changes,
    apply() {
      changes.forEach(applyChange);
      // A folder that holds something of the user's by now stays.
      for (const folder of folders.sort().reverse()) bestEffort(() => rmdirSync(folder));
      removeManifest(machine, dir);
    },
  };
}

export function isInstalled(host: Host, site: Site): boolean {
  const hasFile = (name: string) => existsSync(join(site.dir, name));
  return (
    readManifest(site.machine, site.dir) !== undefined || Object.keys(host.setup(site).files).some(hasFile)
  );
}

export function filesOf(host: Host, site: Site): string[] {
  const { files, entries } = host.setup(site);
  return [...Object.keys(files), ...Object.keys(entries)].map((name) => join(site.dir, name));
}

function editsOf(dir: string, names: readonly string[], editOf: (name: string) => Edit): Map<string, Edit> {
  return new Map(names.map((name) => [join(dir, name), editOf(name)]));
}

function configNames(setup: Setup, previous: Manifest | undefined): string[] {
  return [...new Set([...Object.keys(setup.entries), ...Object.keys(previous?.receipts ?? {})])];
}
