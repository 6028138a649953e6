import { statSync } from "node:fs";
import { errorCode, ifPresent, PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { placeById } from "../plan/files/choose.ts";
import { everyPlace, linkedPlaces } from "../plan/files/discover.ts";
import { loadPlan, readSide } from "../plan/files/load.ts";
import { FINDINGS_FILE, hasPlan, type Place, PROGRESS_FILE } from "../plan/files/project.ts";
import { readPlanText } from "../plan/files/read.ts";
import type { JournalEntry } from "../plan/journal/entries.ts";
import { type Query, queryFor, searchJournal } from "../plan/journal/search.ts";
import { EMPTY_PLAN, type Note, type Plan } from "../plan/model.ts";
import { DATA_NOTICE } from "../recite/resume.ts";
import type { PlanOptions } from "./report.ts";
import { isJournalShown, namesFor, shownTo } from "./shown.ts";
import { targetProject } from "./target.ts";

export interface SearchInput extends PlanOptions {
  readonly words: readonly string[];
  readonly limit?: number;
}

export interface Match extends JournalEntry {
  readonly plan: string;
  readonly kind: "goal" | "phase" | "task" | "rule" | "decision" | "error" | "finding" | "progress";
  readonly id?: string;
}

export interface Found {
  readonly notice: string;
  readonly words: readonly string[];
  /** The plan that changed last comes first. */
  readonly matches: Match[];
  /** What lies past the limit is counted by lines, and not read as entries. */
  total: number;
  /** Matches in text that the caller may not see. */
  held: number;
  /** Why a plan could not be searched. */
  readonly unread: string[];
}

type Entry = Omit<Match, "plan">;

const JOURNALS = [
  ["finding", FINDINGS_FILE],
  ["progress", PROGRESS_FILE],
] as const;

export async function search(machine: Machine, { plan, limit = 20, ...input }: SearchInput): Promise<Found> {
  const words = input.words.flatMap((phrase) => phrase.match(/\S+/g) ?? []);
  if (words.length === 0)
    throw new PlankeepError("usage", "There is nothing to search for.", "Give one or more words.");
  const root = targetProject(machine);
  const query = queryFor(words);
  const found: Found = { notice: DATA_NOTICE, words, matches: [], total: 0, held: 0, unread: [] };
  for (const place of plan === undefined ? latestFirst(root) : [placeById(root, plan, machine.cwd)]) {
    try {
      searchPlace(machine, place, query, limit - found.matches.length, found);
    } catch (error) {
      found.unread.push(`${namesFor(machine, place).id} (${errorCode(error) ?? "unexpected"})`);
    }
  }
  return found;
}

/** Our notes on another tool's plan outlast that plan, which the tool may have moved. */
function latestFirst(root: string): Place[] {
  const places = [
    ...everyPlace(root, { inPackages: true }),
    ...linkedPlaces(root).filter((place) => !hasPlan(place)),
  ];
  const changedAt = new Map(
    places.map((place) => [place, statSync(place.file, { throwIfNoEntry: false })?.mtimeMs ?? 0]),
  );
  return places.reverse().sort((a, b) => (changedAt.get(b) ?? 0) - (changedAt.get(a) ?? 0));
}

function searchPlace(machine: Machine, place: Place, query: Query, room: number, found: Found): void {
  const text = [place.file, place.sideFile]
    .map((file) => (file && ifPresent(() => readPlanText(place, file))) ?? "")
    .join("\n");
  const entries: Entry[] = [];
  if (room <= 0) found.total += query.linesIn(text).length;
  else if (query.mayMatch(text)) {
    const plan = hasPlan(place) ? loadPlan(place) : (readSide(place) ?? EMPTY_PLAN);
    const matchesIn = (each: Plan) => entriesOf(each).filter((entry) => query.matches(entry.text));
    const whole = matchesIn(plan);
    const texts = new Set(whole.map((entry) => entry.text));
    if (whole.length > 0)
      entries.push(...matchesIn(shownTo(machine, place, plan).plan).filter((entry) => texts.has(entry.text)));
    found.held += whole.length - entries.length;
  }
  for (const [kind, name] of JOURNALS) {
    const { entries: latest, leftOut } = searchJournal(
      place,
      name,
      query,
      Math.max(0, room - entries.length),
    );
    if (latest.length > 0 && !isJournalShown(machine, place, name)) found.held += latest.length + leftOut;
    else {
      // The log repeats each note that a command made.
      const isRepeat = ({ text }: JournalEntry) =>
        entries.some((entry) => text === `Noted ${entry.id} "${entry.text}".`);
      entries.push(...latest.filter((entry) => !isRepeat(entry)).map((entry) => ({ kind, ...entry })));
      found.total += leftOut;
    }
  }
  found.total += entries.length;
  const plan = entries.length > 0 ? namesFor(machine, place).id : "";
  found.matches.push(...entries.slice(0, room).map((entry) => ({ plan, ...entry })));
}

function entriesOf({ goal, phases, rules, decisions, errors }: Plan): Entry[] {
  const notes = (kind: Entry["kind"], all: readonly Note[]) =>
    all.map(({ id, text, date }) => ({ kind, id, text, at: date })).reverse();
  return [
    { kind: "goal", text: goal },
    ...notes("rule", rules),
    ...notes("decision", decisions),
    ...notes("error", errors),
    ...phases.flatMap(({ id, title, tasks }): Entry[] => [
      { kind: "phase", id, text: title },
      ...tasks.map(
        ({ id, text, reason }): Entry => ({
          kind: "task",
          id,
          text: reason ? `${text} (blocked: ${reason})` : text,
        }),
      ),
    ]),
  ];
}
