import { basename, dirname, join } from "node:path";
import type { Reading } from "../calls/reading.ts";
import { bestEffort } from "../error.ts";
import type { Machine } from "../machine.ts";
import { findPlace } from "../plan/files/choose.ts";
import {
  findProject,
  livePlaces,
  PLAN_FILES,
  type Place,
  placeOfFile,
  possiblePlaces,
} from "../plan/files/project.ts";
import { review } from "./review.ts";
import type { Cause } from "./standing.ts";

const MAX_PATTERN_LENGTH = 64;
const WILDCARD = /[*?[{]/;
/** A folder that only the shell can work out. */
const UNRESOLVED = /[*?[{$~`]/;

/**
 * Why a call ends its conversation's clean state, if it does: it is not local, or it reads a sealed plan.
 * `current` is the plan that a command in its shell would mean, if that is known.
 */
export async function judge(
  machine: Machine,
  reading: Reading,
  root: string,
  current: Place | undefined,
): Promise<Cause | undefined> {
  if (reading.outside) return reading.outside;
  const named = reading.reads.flatMap((path) => placesNamedBy(path, root));
  const shown = placesShownBy(reading, root, current);
  for (const place of new Map([...named, ...shown].map((each) => [each.dir, each])).values()) {
    if ((await review(machine, place))?.sealedBy) return { kind: "sealed-plan" };
  }
  return undefined;
}

/** The plans whose files a path may stand for. */
export function placesNamedBy(path: string, root: string): Place[] {
  const [folder, name] = [dirname(path), basename(path)];
  const names = WILDCARD.test(name) ? PLAN_FILES.filter((file) => mayMatch(name, file)) : [name];
  // A shell word can be any text, and one that is no possible path names no plan.
  const places = names.flatMap((each) => bestEffort(() => placeOfFile(join(folder, each))) ?? []);
  const isUnresolved = UNRESOLVED.test(folder.startsWith(root) ? folder.slice(root.length) : folder);
  return places.length > 0 && isUnresolved ? possiblePlaces(root) : places;
}

/** A set in brackets is taken for any character, which errs toward a match. */
function mayMatch(pattern: string, name: string): boolean {
  const expression = pattern
    .replace(/[.+^$()|\\]/g, "\\$&")
    .replace(/\?|\[.+?\]/g, ".")
    .replace(/\*+/g, ".*")
    .replace(/\{(.*?)\}/g, (_, choices: string) => `(${choices.replaceAll(",", "|")})`);
  // What is too long or malformed for a file's pattern is some program's own text.
  return (
    pattern.length <= MAX_PATTERN_LENGTH &&
    bestEffort(() => new RegExp(`^${expression}$`, "i").test(name)) === true
  );
}

/** The plans that `resume` and `search` would print. Where we cannot tell which, all of them count. */
function placesShownBy(
  { bookkeeping, folders, selectsPlan }: Reading,
  root: string,
  current?: Place,
): Place[] {
  const shows = bookkeeping.filter(([subcommand]) => subcommand === "resume" || subcommand === "search");
  if (shows.length === 0) return [];
  const elsewhere = folders.flatMap((folder) => bestEffort(() => findProject(folder, {})) ?? []);
  const here = shows.flatMap(([subcommand, ...args]) => {
    if (subcommand === "search") return possiblePlaces(root);
    const id = planOption(args);
    if (id !== undefined) return findPlace(root, id) ?? possiblePlaces(root);
    if (selectsPlan) return possiblePlaces(root);
    return current ?? livePlaces(root);
  });
  return [...here, ...elsewhere.filter((project) => project !== root).flatMap(possiblePlaces)];
}

export function planOption(args: readonly string[]): string | undefined {
  const at = args.indexOf("--plan");
  return at < 0 ? args.find((arg) => arg.startsWith("--plan="))?.slice("--plan=".length) : args[at + 1];
}
