import { existsSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../error.ts";
import type { Host } from "../hosts/host.ts";
import { fields } from "../hosts/payload.ts";
import type { EntryKind, RecordEdit, Setup, Site } from "../hosts/setup.ts";
import { applyChange, type Change, changeTo, foldersNeeded } from "./change.ts";
import { type ConfigFile, openConfig, readConfigData } from "./config-file.ts";
import { type Receipt, withEntries, withoutEntries } from "./entries.ts";
import { type Path, valueAt } from "./format.ts";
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
  for (const name of configNames(setup, previous)) {
    const config = openConfig(join(dir, name));
    const { text, receipt } = withEntries(config, setup.entries[name] ?? [], previous?.receipts[name]);
    receipts[name] = receipt;
    if (config.exists || text) changes.push(...changeTo(config.path, config.bom + text));
  }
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
  const names = new Map(configNames(setup, previous).map((name) => [join(dir, name), name]));
  const withoutOurs = (config: ConfigFile) => {
    const name = names.get(config.path);
    if (name === undefined) return config.text;
    return withoutEntries(config, setup.entries[name] ?? [], previous?.receipts[name] ?? nothingAdded);
  };
  const records = host.mendRecords?.(site, readConfigData, (file) => {
    const config = openConfig(file);
    return fields(config.format.parse(withoutOurs(config) ?? ""));
  });
  const changes = [
    ...[...new Set([...names.keys(), ...(records?.remove.length ? [records.file] : [])])].flatMap((file) => {
      const config = openConfig(file);
      // The host's records go first, which may bring the text back to what we left.
      const text = withoutOurs(file === records?.file ? withRecords(config, records) : config);
      return changeTo(file, text === undefined ? undefined : config.bom + text);
    }),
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
      for (const folder of [
        ...(previous?.createdFolders ?? []),
        ...(previous ? (setup.hostFolders ?? []) : []),
      ]
        .sort()
        .reverse())
        bestEffort(() => rmdirSync(folder));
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

function withRecords(config: ConfigFile, { remove, add }: RecordEdit): ConfigFile {
  const { format } = config;
  // A record that was left at a position which is now taken has to make way.
  const isThere = (text: string, path: Path) => valueAt(format.parse(text), path) !== undefined;
  const cleared = [...remove, ...add.map(({ path }) => path)].reduce(
    (text, path) => (isThere(text, path) ? format.remove(text, path) : text),
    config.text,
  );
  return { ...config, text: add.reduce((text, entry) => format.add(text, entry), cleared) };
}

function configNames(setup: Setup, previous: Manifest | undefined): string[] {
  return [...new Set([...Object.keys(setup.entries), ...Object.keys(previous?.receipts ?? {})])];
}
