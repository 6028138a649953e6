import { basename, dirname, join } from "node:path";
import { bestEffort } from "../error.ts";
import type { Machine } from "../machine.ts";
import { livePlaces, PLAN_FILES, type Place, placeOfFile, possiblePlaces } from "../plan/project.ts";
import type { Reading } from "./reading.ts";
import { review } from "./review.ts";
import type { Cause } from "./standing.ts";

const WILDCARD = /[*?[{]/;
/** A folder that only the shell can work out. */
const UNRESOLVED = /[*?[{$~`]/;

/**
 * Why a call ends its conversation's clean state, if it does: it is not local, or it reads a sealed plan.
 * `current` is the plan that the conversation is on.
 */
export async function judge(
  machine: Machine,
  reading: Reading,
  root: string,
  current: Place | undefined,
): Promise<Cause | undefined> {
  if (reading.outside) return reading.outside;
  const named = reading.reads.flatMap((path) => placesNamedBy(path, root));
  const shown = reading.bookkeeping.flatMap((args) => placesShownBy(args, root, current));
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

/** Compares only the fixed ends of a pattern, which errs toward a match. */
function mayMatch(pattern: string, name: string): boolean {
  const pieces = pattern.toLowerCase().split(/[*?[\]{}]/);
  return name.startsWith(pieces[0] ?? "") && name.endsWith(pieces.at(-1) ?? "");
}

function placesShownBy([subcommand, ...args]: readonly string[], root: string, current?: Place): Place[] {
  if (subcommand === "search") return possiblePlaces(root);
  if (subcommand !== "resume") return [];
  const id = planOption(args);
  if (id === undefined) return current ? [current] : livePlaces(root);
  const places = possiblePlaces(root);
  const exact = places.filter((place) => place.id === id);
  return exact.length > 0 ? exact : places;
}

export function planOption(args: readonly string[]): string | undefined {
  const at = args.indexOf("--plan");
  return at < 0 ? args.find((arg) => arg.startsWith("--plan="))?.slice("--plan=".length) : args[at + 1];
}
