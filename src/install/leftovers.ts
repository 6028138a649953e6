/** What every host shares, and so goes only with the last of them: private state, and our traces in projects. */
import { existsSync, lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { bestEffort } from "../error.ts";
import { HOSTS } from "../hosts/index.ts";
import { copyDir, type Machine, stateDir } from "../machine.ts";
import { everyPlace } from "../plan/files/discover.ts";
import { localLeftovers } from "../plan/files/local.ts";
import { mergeSettingsIn, removeMergeSettings, taughtGitDirs } from "../plan/files/merging.ts";
import { findProject, type Place, placeOfFile, SEAL_FILE } from "../plan/files/project.ts";
import { repositoryAround } from "../plan/files/repository.ts";
import { settleState } from "../state/lodging.ts";
import { filesIn, readRecord, shelfDir } from "../state/records.ts";
import { hasMark, isJournalHeld } from "../trust/marks.ts";
import { holdUnlabelled } from "../trust/relabel.ts";
import { JOURNALS, type Seen } from "../trust/seen.ts";
import { viewSeal } from "../trust/view.ts";
import { type Change, changing } from "./change.ts";
import { readConfigData } from "./config-file.ts";
import { isInstalled } from "./install.ts";
import { allManifests } from "./manifest.ts";
import { siteOf } from "./site.ts";

export interface Sweep {
  readonly changes: readonly Change[];
  apply(): void;
}

export const NOTHING: Sweep = { changes: [], apply() {} };

/** `leaving` are the hosts' folders that this run takes plankeep out of. */
export function isCopyInUse(machine: Machine, leaving: readonly string[]): boolean {
  const hasInstall = HOSTS.some((host) => {
    const site = siteOf(host, machine, undefined);
    return !leaving.includes(site.dir) && isInstalled(host, site);
  });
  return hasInstall || allManifests(machine).some(({ dir = "" }) => !leaving.includes(dir));
}

/** The hosts that have the marketplace's plugin. One whose records cannot be read may. */
export function hostsWithPlugin(machine: Machine): string[] {
  return HOSTS.filter(
    ({ packaged }) => packaged && bestEffort(() => packaged.isAnywhere(machine, readConfigData)) !== false,
  ).map(({ name }) => name);
}

export function copySweep(machine: Machine): Sweep {
  return ownFolderSweep(machine, copyDir(machine));
}

export function mergingSweep(machine: Machine): Sweep {
  const around = knownProjects(machine).flatMap((root) => repositoryAround(root)?.commonDir ?? []);
  const gitDirs = [...new Set([...taughtGitDirs(machine), ...around])].filter(
    (gitDir) => mergeSettingsIn(gitDir).length > 0,
  );
  return {
    changes: gitDirs.flatMap(mergeSettingsIn).map((path) => ({ action: "update", path })),
    apply() {
      for (const gitDir of gitDirs) changing("update", gitDir, () => removeMergeSettings(machine, gitDir));
    },
  };
}

/** It is the user's data, so it goes only on request. */
export function stateSweep(machine: Machine): Sweep {
  const roots = knownProjects(machine);
  const unmarked = roots
    .flatMap((root) => everyPlace(root, { inPackages: true }))
    .filter((place) => !existsSync(join(place.dir, SEAL_FILE)) && isHeldPrivately(machine, place));
  const local = roots.flatMap(localLeftovers);
  const state = ownFolderSweep(machine, stateDir(machine));
  return {
    changes: [
      ...unmarked.map(({ dir }): Change => ({ action: "create", path: join(dir, SEAL_FILE) })),
      ...local.map((folder): Change => ({ action: "remove", path: folder + sep })),
      ...state.changes,
    ],
    apply() {
      // A seal file keeps that text held if plankeep comes back.
      for (const place of unmarked) {
        changing("create", place.dir, () => mkdirSync(place.dir, { recursive: true }));
        holdUnlabelled(place);
      }
      for (const folder of local) changing("remove", folder, () => rmSync(folder, { recursive: true }));
      settleState(machine);
      state.apply();
    },
  };
}

function knownProjects(machine: Machine): string[] {
  const seen = filesIn(shelfDir(machine, "seen")).flatMap((owner) => {
    const file = readRecord<Seen>(join(owner, "seen"))?.subject;
    return (file && bestEffort(() => placeOfFile(file)?.root)) || [];
  });
  return [...new Set([findProject(machine.cwd, {}), ...seen])].filter((root) => existsSync(root));
}

/** A plan that cannot be read was given a seal file when a hook met it. */
function isHeldPrivately(machine: Machine, place: Place): boolean {
  const isUnmarked = () =>
    viewSeal(machine, place).held.some(({ marked }) => !marked) ||
    JOURNALS.some(
      (name) =>
        existsSync(join(place.dir, name)) && isJournalHeld(machine, place, name) && !hasMark(place, name),
    );
  return bestEffort(isUnmarked) ?? false;
}

/** It may be a user's link or a mount, which is only emptied. Folders in the home that held nothing else go too. */
function ownFolderSweep({ home }: Machine, folder: string): Sweep {
  if (!lstatSync(folder, { throwIfNoEntry: false })) return NOTHING;
  return {
    changes: [{ action: "remove", path: folder + sep }],
    apply() {
      for (const name of existsSync(folder) ? readdirSync(folder) : [])
        changing("remove", folder, () => rmSync(join(folder, name), { recursive: true, force: true }));
      for (
        let empty = folder;
        empty === folder || empty.startsWith(join(home, ".local"));
        empty = dirname(empty)
      )
        bestEffort(() => rmdirSync(empty));
    },
  };
}
