/**
 * A host runs nothing of ours when it removes a plugin, but it may delete a folder that it gave the plugin. While such
 * a plugin is its only user, private state lodges there, and its usual place is a link, so that everyone finds it.
 */
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  unlinkSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { bestEffort } from "../error.ts";
import { copyDir, type Machine, stateDir } from "../machine.ts";

/** It tells our link from one that the user made. */
const ROOM = "plankeep-private-state";

/** Due whenever something begins to use private state. `folder` is one that a host deletes along with this user. */
export function settleState(machine: Machine, folder?: string): void {
  const [home, room] = [stateDir(machine), folder && join(folder, ROOM)];
  // Where this fails, the state stays where it is, and works.
  bestEffort(() => {
    const lodged = roomBehind(home);
    if (lodged && (lodged !== room || !existsSync(lodged))) moveHome(lodged, home);
    // A place that the user chose may be a volume that outlasts the host's folder.
    const isAlone = !existsSync(home) && !existsSync(copyDir(machine)) && !machine.env.XDG_STATE_HOME;
    if (!room || !isAlone) return;
    for (const each of [room, dirname(home)]) mkdirSync(each, { recursive: true, mode: 0o700 });
    symlinkSync(room, home, "junction");
  });
}

/** Like `mkdir -p`, also where the host has deleted the folder behind our link. */
export function makePrivateFolder(folder: string): void {
  for (let above = folder; !existsSync(above) && above !== dirname(above); above = dirname(above))
    if (roomBehind(above)) rmSync(above, { force: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

function roomBehind(path: string): string | undefined {
  const target = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() && resolve(readlinkSync(path));
  return target && basename(target) === ROOM ? target : undefined;
}

function moveHome(room: string, home: string): void {
  unlinkSync(home);
  if (!existsSync(room)) return;
  try {
    renameSync(room, home);
  } catch {
    // They are on two devices, or a hook has just begun a new folder.
    cpSync(room, home, { recursive: true, force: false });
    rmSync(room, { recursive: true });
  }
}
