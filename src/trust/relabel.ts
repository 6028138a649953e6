/** What a hook does about a plan whose files have changed: it labels the new entries, and marks those that it holds. */
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../error.ts";
import type { Machine } from "../machine.ts";
import { type Place, PROGRESS_FILE, SEAL_FILE } from "../plan/files/project.ts";
import { isFinished, isOpen, itemsOf, type Plan } from "../plan/model.ts";
import { withoutSecrets } from "../secrets.ts";
import { hashOf } from "./content.ts";
import { documentsOf, MARKS, read } from "./documents.ts";
import { type Labelled, labelEntries } from "./evidence.ts";
import type { Exposure } from "./exposure.ts";
import { addLabels, labelsStamp } from "./labels.ts";
import { hasMark, markFile, markJournal, needsMark } from "./marks.ts";
import { isCommitted, mayBeCheckedOut } from "./repository.ts";
import { type Glance, glanceAt, JOURNALS, lastSeen, recordSeen, type Seen } from "./seen.ts";
import { inheritance, suspicionOf } from "./suspicion.ts";
import { forgetWords } from "./words.ts";

export interface Circumstances {
  /** An exposure that had no work on record. */
  readonly unwatched?: Exposure;
  /** The files that the coming call edits. A new mark would make its exact match miss. */
  readonly editing?: readonly string[];
}

export interface Looked extends Seen {
  readonly place: Place;
  /** This look found held text that had no mark yet. */
  readonly foundUnmarked?: boolean;
  /** Why its file could not be read. */
  readonly failure?: unknown;
}

const GOAL_KEPT = 400;

export function relabel(machine: Machine, place: Place, how: Circumstances): Looked {
  const at = machine.now();
  const glance = glanceAt(place);
  const last = lastSeen(machine, place);
  const blank = {
    subject: place.file,
    stamps: glance.stamps,
    at,
    finished: false,
    held: 0,
    heldJournals: [],
    checks: [],
  };
  let documents: ReturnType<typeof documentsOf>;
  try {
    documents = documentsOf(place);
  } catch (failure) {
    // What is hidden in it now must not pass for a person's edit once the file is mended.
    if (suspicionOf(machine, place.root, glance.changedAt.plan, how.unwatched)) holdUnlabelled(place);
    return { ...blank, place, failure };
  }

  const labelled = documents.map((document) => ({
    document,
    entries: labelEntries(machine, place, document, how),
  }));
  const entries = labelled.flatMap((each) => each.entries);
  storeLabels(machine, place.root, entries);
  const unmarked = labelled.filter((each) => each.entries.some((entry) => needsMark(entry) && !entry.marked));
  const plan = documents[0]?.file === place.file ? read(documents[0]).plan : undefined;
  const goal = entries.find(({ role }) => role === "goal");
  const before = isAnotherPlan(last, glance, goal) ? undefined : last;
  if (last && !before) forgetWords(machine, place);
  const held = entries.filter(({ label }) => label !== "trusted").length;
  const skipped = new Set(plan?.phases.filter(({ status }) => status === "skipped").map(({ id }) => id));

  const seen: Seen = {
    ...blank,
    revision: plan && hashOf(documents.map(({ text }) => text.replace(MARKS, "")).join()),
    finished: plan !== undefined && isFinished(plan),
    held,
    recitableHeld: held > 0 && plan && entries.some(isHeldAndLive(plan)),
    labels: labelsStamp(machine, place.root),
    owesMarks: unmarked.some(({ document }) => how.editing?.includes(document.file)),
    heldJournals: holdJournals(machine, place, glance, last, { ...how, isNewPlan: !before }),
    goalKey: goal?.key ?? last?.goalKey,
    trustedGoal:
      goal?.label === "trusted" ? withoutSecrets(goal.text).slice(0, GOAL_KEPT) : before?.trustedGoal,
    checks: entries.filter(({ role, id }) => role === "check" && !skipped.has(id)).map(({ key }) => key),
  };
  recordSeen(machine, place, seen);

  // In a read-only project the private label alone holds the text.
  for (const { document, entries } of seen.owesMarks ? [] : unmarked)
    bestEffort(() => markFile(place, document, entries));
  if (held === 0 && plan && glance.stamps.seal) bestEffort(() => dropSealFile(place, seen));
  return { ...seen, place, foundUnmarked: unmarked.length > 0 };
}

/** For when nothing can be labelled. Whoever next reads the plan holds each entry that has no label yet. */
export function holdUnlabelled({ dir }: Place): void {
  const file = join(dir, SEAL_FILE);
  bestEffort(() => {
    rmSync(file, { force: true });
    writeFileSync(file, "", { flag: "wx" });
  });
}

/** No hook repeats a task or a phase that is closed. */
function isHeldAndLive(plan: Plan): (entry: Labelled) => boolean {
  const closed = new Set(itemsOf(plan).flatMap((item) => (isOpen(item) ? [] : item.id)));
  return ({ label, id }) => label !== "trusted" && !closed.has(id);
}

function storeLabels(machine: Machine, root: string, entries: readonly Labelled[]): void {
  const batches = new Map<string, string[]>();
  for (const { key, label, stored } of entries) {
    const name = label === stored ? undefined : JSON.stringify(label);
    if (name && name !== JSON.stringify(stored)) batches.get(name)?.push(key) ?? batches.set(name, [key]);
  }
  for (const [name, keys] of batches) addLabels(machine, root, JSON.parse(name), keys);
}

/** A new goal, where the last plan was finished or its log has been replaced. */
function isAnotherPlan(last: Seen | undefined, { stamps }: Glance, goal: Labelled | undefined): boolean {
  if (!last || !goal || last.goalKey === goal.key) return false;
  return last.finished || isReplaced(last.stamps[PROGRESS_FILE], stamps[PROGRESS_FILE]);
}

function holdJournals(
  machine: Machine,
  place: Place,
  glance: Glance,
  last: Seen | undefined,
  { isNewPlan, ...how }: Circumstances & { isNewPlan: boolean },
) {
  const { hold: inherited } = inheritance(machine, place, glance, last);
  return JOURNALS.filter((name) => {
    const [stamp, file] = [glance.stamps[name], join(place.dir, name)];
    const wasHeld = last?.heldJournals.includes(name) ?? false;
    if (stamp === "" || (stamp === last?.stamps[name] && !inherited)) return stamp !== "" && wasHeld;
    const hold = inherited ?? suspicionOf(machine, place.root, glance.changedAt[name], how.unwatched);
    if (!hold) return wasHeld && !(isNewPlan && isReplaced(last?.stamps[name], stamp));
    if (hold.isPrivate || how.editing?.includes(file) || hasMark(place, name)) return true;
    // A mark in a file that git has just checked out would stand in the way of the next checkout.
    if (!mayBeCheckedOut(place.root, file) || !isCommitted(file, machine.env))
      bestEffort(() => markJournal(place, name));
    return true;
  });
}

/** A log only grows, so one that has shrunk or has a new inode is another file. */
function isReplaced(before = "", after = ""): boolean {
  const [[oldInode, oldSize], [inode, size]] = [before.split(":"), after.split(":")];
  return before !== "" && (inode !== oldInode || Number(size) < Number(oldSize));
}

/** What else the seal file warned a clone of is left to marks. */
function dropSealFile(place: Place, { heldJournals }: Seen): void {
  for (const name of JOURNALS)
    if (heldJournals.includes(name) && !hasMark(place, name)) markJournal(place, name);
  rmSync(join(place.dir, SEAL_FILE));
}
