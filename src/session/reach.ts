/** Which plans and projects a call reaches. */
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { type CommandLine, readCommandLine } from "../actions/table.ts";
import type { Reading } from "../calls/reading.ts";
import { bestEffort } from "../error.ts";
import type { Machine } from "../machine.ts";
import { findPlace } from "../plan/files/choose.ts";
import { everyPlace } from "../plan/files/discover.ts";
import { findProject, type Place, placeOfFile, realPath } from "../plan/files/project.ts";
import type { Cause } from "../trust/exposure.ts";
import { lookAt } from "../trust/look.ts";
import type { Looked } from "../trust/relabel.ts";
import { readsSavedFile } from "../trust/saved-files.ts";
import { JOURNALS } from "../trust/seen.ts";
import type { HookEvent } from "./event.ts";

/** Something that only the shell can work out. */
const UNRESOLVED = /[*?[{]/;

export function commandsIn({ bookkeeping }: Reading): CommandLine[] {
  return bookkeeping.flatMap((words) => readCommandLine(words) ?? []);
}

export function placesUpdated(reading: Reading, root: string, current: Place | undefined): Place[] {
  const byCommand = commandsIn(reading)
    .filter(({ updates, help, name }) => updates && !help && name !== "new")
    .flatMap(({ plan }) => (plan === undefined ? current : bestEffort(() => findPlace(root, plan))) ?? []);
  // A shell word can be any text, and one that is no possible path names no plan.
  const byFile = reading.writes.flatMap(
    (path) => (isPlain(path, root) && bestEffort(() => placeOfFile(path))) || [],
  );
  return [...byCommand, ...byFile];
}

/** Besides its own. A folder that is not there yet may be about to become a worktree, and so a project. */
export function projectsEntered({ folders, writes }: Reading, root: string): string[] {
  const projectsOf = (folder: string) => [
    findProject(folder, {}),
    ...(existsSync(folder) ? [] : [realPath(folder)]),
  ];
  const entered = folders.flatMap(
    (folder) => (folder !== root && bestEffort(() => projectsOf(folder))) || [],
  );
  const written = writes.flatMap((path) => bestEffort(() => placeOfFile(path))?.root ?? []);
  return [...new Set([...entered, ...written])].filter((project) => project !== root);
}

/** Why a local call exposes, if it does: it shows held text, or a file that came from outside. */
export async function heldTextRead(
  machine: Machine,
  event: HookEvent,
  root: string,
  reading: Reading,
  own: Looked | undefined,
): Promise<Cause | undefined> {
  const commands = commandsIn(reading);
  const imported = commands.flatMap(({ file }) =>
    file ? [event.cwd, ...reading.folders].map((dir) => resolve(dir, file)) : [],
  );
  const reads = [...reading.reads, ...imported];
  if (await readsSavedFile(machine, reads, reading.searches)) return { kind: "saved-file" };

  const isSearched = ({ file }: Place) =>
    reading.searches.some((folder) => file.startsWith(realPath(folder) + sep));
  const files = new Set([
    ...(await filesNamedBy(reads, root)),
    ...(own && isSearched(own.place) ? filesOf(own.place) : []),
    ...(await filesResumed(placesResumed(event, root, reading, own?.place))),
  ]);
  for (const file of files) if (await hasHeldText(machine, file, reading)) return { kind: "held-text" };
  return undefined;
}

async function hasHeldText(machine: Machine, file: string, { call, writes }: Reading): Promise<boolean> {
  const place = bestEffort(() => placeOfFile(file));
  const looked =
    place && (await lookAt(machine, place, { editing: call.kind === "write" ? writes : undefined }));
  if (!looked) return false;
  const journal = JOURNALS.find((name) => name === basename(realPath(file)).toLowerCase());
  if (!journal) return looked.held > 0 || looked.failure !== undefined;
  return (await import("../trust/marks.ts")).isJournalHeld(machine, looked.place, journal);
}

async function filesNamedBy(paths: readonly string[], root: string): Promise<string[]> {
  const plain = paths.filter((path) => isPlain(path, root));
  const globs = paths.filter((path) => !plain.includes(path) && /(?:md|[*?\]}])$/i.test(path));
  if (globs.length === 0) return plain;
  const { mayName } = await import("../calls/globs.ts");
  const projects = new Set([
    root,
    ...globs.map((glob) => bestEffort(() => findProject(dirname(glob), {})) ?? root),
  ]);
  const files = [...projects].flatMap((project) => everyPlace(project)).flatMap(filesOf);
  return [...plain, ...files.filter((file) => globs.some((glob) => mayName(glob, file)))];
}

/** `resume` prints held text to anyone. Where we cannot tell which plan it means, all of them count. */
function placesResumed(
  { hasAnonymousShell }: HookEvent,
  root: string,
  reading: Reading,
  own?: Place,
): Place[] {
  const resumes = commandsIn(reading).filter(({ name, help }) => name === "resume" && !help);
  if (resumes.length === 0) return [];
  const meant = reading.selectsPlan || hasAnonymousShell ? undefined : own;
  const here = resumes.flatMap(
    ({ plan }) => (plan === undefined ? meant : bestEffort(() => findPlace(root, plan))) ?? everyPlace(root),
  );
  return [...here, ...projectsEntered(reading, root).flatMap((project) => everyPlace(project))];
}

async function filesResumed(places: readonly Place[]): Promise<string[]> {
  if (places.length === 0) return [];
  const { journalsOf } = await import("../recite/journals.ts");
  return places.flatMap((place) => {
    const { findings, results } = journalsOf(place);
    return filesOf(place).filter(
      (_, index) => ([undefined, findings, results][index]?.entries.length ?? 1) > 0,
    );
  });
}

function filesOf({ file, dir }: Place): string[] {
  return [file, ...JOURNALS.map((name) => join(dir, name))];
}

function isPlain(path: string, root: string): boolean {
  return !UNRESOLVED.test(path.startsWith(root) ? path.slice(root.length) : path) || existsSync(path);
}
