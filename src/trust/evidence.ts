/** Gathers what the rules ask about a plan's entries. Each costly question is put only if a rule gets to it. */
import { bestEffort } from "../error.ts";
import type { Machine } from "../machine.ts";
import { datedName } from "../plan/files/create.ts";
import { everyPlace } from "../plan/files/discover.ts";
import { isArchived, type Place } from "../plan/files/project.ts";
import { isFinished } from "../plan/model.ts";
import type { Entry, Role } from "../plan/reading/entries.ts";
import { carriedIn, workIn } from "./at-work.ts";
import { contentKey, standsIn } from "./content.ts";
import { type Document, documentOf, documentsOf, MARKS, read } from "./documents.ts";
import type { Exposure } from "./exposure.ts";
import { readLabels } from "./labels.ts";
import { mayBeCheckedOut, remoteVersions } from "./repository.ts";
import { type Evidence, type Label, labelOf } from "./rules.ts";
import { glanceAt, lastSeen } from "./seen.ts";
import { inheritance, suspicionOf } from "./suspicion.ts";
import { readWords } from "./words.ts";

const NOTE_ROLES: readonly Role[] = ["rule", "decision", "error"];

export interface Labelled extends Entry {
  readonly key: string;
  readonly label: Label;
  /** The label that its content had before. */
  readonly stored?: Label;
}

/**
 * The order of reads takes the place of a lock. Work is recorded before a conversation can write, and ends only
 * after its writes were labelled. So with the text read first, then the work, and the labels last,
 * any suspect text shows up as one or the other.
 */
export function labelEntries(
  machine: Machine,
  place: Place,
  document: Document,
  { unwatched, isUnsaved }: { unwatched?: Exposure; isUnsaved?: boolean } = {},
): Labelled[] {
  const { root } = place;
  const glance = glanceAt(place);
  const changedAt = isUnsaved
    ? machine.now()
    : glance.changedAt[document.file === place.file ? "plan" : "side"];
  const { ledger, hold } = inheritance(machine, place, glance, lastSeen(machine, place));
  const suspicion = hold ?? suspicionOf(machine, root, changedAt, unwatched);
  const labels = readLabels(machine, root);
  const wasOpen = ledger !== undefined && !hold && ledger.saw(document.text);

  const { caller } = machine;
  const isTyped = caller?.kind === "person" && isUnsaved ? standsIn(caller.typed, "piece") : undefined;
  const words = once(() => standsIn(wordsAtHand(machine, place), "sentence"));
  const carriedTexts = once(() => carriedIn(machine, root));
  const carried = once(() => standsIn(carriedTexts(), "piece"));
  const arrived = once(() => arrivedKeys(machine, place, document.file));
  const originals = once(() => markedOriginals(place, document));
  const { plan, entries } = read(document);

  const evidence: Evidence<Entry & { key: string }> = {
    known: (entry) => labels.get(entry.key) ?? (wasOpen || ledger?.has(entry) ? "trusted" : undefined),
    isTyped: ({ text }) => isTyped?.(text) ?? false,
    original: ({ key }) => originals().get(key) ?? "gone",
    isUsersWords: ({ role, text }) => (role === "name" ? isNamedAfterTrustedGoal(text) : words()(text)),
    isCarried: ({ text }) => carried()(text),
    hasArrived: ({ key }) => !isUnsaved && arrived().has(key),
    suspicion: () => suspicion,
  };
  const labelled = ({ role, id, text, marked, markable }: Entry): Labelled => {
    const key = contentKey({ role, text });
    const label = labelOf({ role, id, text, marked, markable, key }, evidence);
    return { role, id, text, marked, markable, key, label, stored: labels.get(key) };
  };
  /** A folder that we named says no more than the goal that it was named after. */
  function isNamedAfterTrustedGoal(name: string): boolean {
    const goal = entries.find(({ role }) => role === "goal");
    const slugs = [
      "",
      goal && labelled(goal).label === "trusted" ? plan.goal : "",
      ...carriedTexts().flatMap((text) => text.split("\n", 20)),
    ];
    const [date, rest] = [name.slice(0, 10), name.slice(10)];
    return slugs
      .map((text) => datedName(text, 0).slice(10))
      .some(
        (slug) =>
          /^[\d-]{10}$/.test(date) &&
          rest.startsWith(slug) &&
          /^(-[\da-f]{1,7}){0,2}$/.test(rest.slice(slug.length)),
      );
  }
  // Only its notes are read from a side file, whose heading would pass for a goal.
  const isRead = ({ role }: Entry) => document.file === place.file || NOTE_ROLES.includes(role);
  return entries.filter(isRead).map(labelled);
}

function wordsAtHand(machine: Machine, place: Place): string[] {
  const conversations = workIn(machine, place.root).map(({ conversation }) => conversation);
  const caller = machine.caller?.kind === "agent" ? machine.caller.conversation : undefined;
  return [place, caller, ...conversations].flatMap((owner) => (owner ? readWords(machine, owner) : []));
}

/** The entries that the remote had before we ever pushed them. */
function arrivedKeys(machine: Machine, place: Place, file: string): Set<string> {
  const origins = new Map<string, boolean>();
  for (const { bytes, wasPushed } of mayBeCheckedOut(place.root, file)
    ? remoteVersions(file, machine.env)
    : []) {
    for (const entry of bestEffort(() => read(documentOf(place, file, bytes)).entries) ?? []) {
      const key = contentKey(entry);
      if (!entry.marked && !origins.has(key)) origins.set(key, !wasPushed);
    }
  }
  return new Set([...origins].flatMap(([key, hasArrived]) => (hasArrived ? key : [])));
}

function markedOriginals(here: Place, document: Document): Map<string, ReturnType<Evidence["original"]>> {
  const originals = new Map<string, ReturnType<Evidence["original"]>>();
  for (const place of everyPlace(here.root)) {
    const documents = place.file === here.file ? [document] : (bestEffort(() => documentsOf(place)) ?? []);
    const marked = documents
      .filter(({ text }) => text.search(MARKS) >= 0)
      .flatMap((each) => read(each).entries);
    const [main] = documents;
    if (!main || marked.length === 0) continue;
    const isClosed = place.file !== here.file && (isArchived(place) || isFinished(read(main).plan));
    for (const key of marked.filter((entry) => entry.marked).map(contentKey))
      if (!isClosed || !originals.has(key))
        originals.set(key, isClosed ? "in a closed plan" : "in an unfinished plan");
  }
  return originals;
}

function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}
