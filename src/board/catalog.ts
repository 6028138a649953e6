import { statSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../error.ts";
import type { Machine } from "../machine.ts";
import { isUnverified, type VerdictOf, verdictsIn } from "../plan/checks/verdict.ts";
import { everyPlace } from "../plan/files/discover.ts";
import { loadPlan } from "../plan/files/load.ts";
import { FINDINGS_FILE, type Place } from "../plan/files/project.ts";
import { type JournalFile, type Latest, latestFindings, latestProgress } from "../plan/journal/read.ts";
import type { Plan } from "../plan/model.ts";
import { briefNow } from "../recite/brief.ts";
import { labelsStamp } from "../trust/labels.ts";
import { type SealView, viewSeal } from "../trust/view.ts";
import { type Attempt, attempt } from "./attempt.ts";
import { paced } from "./paced.ts";
import { Recent } from "./recent.ts";
import { type Summary, summarize } from "./summary.ts";

export interface Reading {
  readonly plan: Plan;
  readonly seal: SealView;
  /** These two follow the project's content, which changes while the plan does not. */
  readonly verdictOf: VerdictOf;
  brief(): string | undefined;
}

export interface Listing {
  readonly place: Place;
  readonly summary: Attempt<Summary>;
  countUnverified(): number;
}

/** A plan that was listed once and is not now. */
export interface Departure {
  readonly goal: string;
  /** The plan that came, with the same goal, as it went. */
  readonly movedTo?: string;
}

/** A project's plans as they are on disk now. A plan is parsed again only when its files or its labels changed. */
export interface Catalog {
  readonly root: string;
  list(): Listing[];
  departure(id: string): Departure | undefined;
  read(place: Place): Attempt<Reading>;
  latest(place: Place, file: JournalFile, count: number): Attempt<Latest>;
}

export function catalogOf(machine: Machine, root: string): Catalog {
  let listed = new Map<string, Listing & { stamp: string }>();
  const departures = new Map<string, Departure>();
  const readings = new Recent<Attempt<Reading>>();
  const findings = new Recent<Attempt<Latest>>();
  const progress = new Recent<Attempt<Latest>>();

  function read(place: Place): Attempt<Reading> {
    return attempt(() => {
      const plan = loadPlan(place);
      const withVerdicts = paced(() => verdictsIn(place, machine.env));
      const withBrief = paced(() => briefNow(machine, place));
      return {
        plan,
        seal: viewSeal(machine, place),
        verdictOf: (check) => withVerdicts((verdictOf) => verdictOf(check)),
        brief: () => withBrief((text) => text),
      };
    });
  }

  function listingOf(place: Place): Listing & { stamp: string } {
    const stamp = planStamp(machine, place);
    const known = listed.get(place.id);
    if (known?.stamp === stamp) return known;
    const reading = readings.peek(place.id, stamp) ?? read(place);
    if (!reading.ok) return { place, stamp, summary: reading, countUnverified: () => 0 };
    const value = summarize(reading.value.plan, reading.value.seal.held.length);
    const { verdictOf } = reading.value;
    const countUnverified = () => value.checked.filter((phase) => isUnverified(phase, verdictOf)).length;
    return { place, stamp, summary: { ok: true, value }, countUnverified };
  }

  return {
    root,
    list() {
      const before = listed;
      const listings = everyPlace(root).map(listingOf);
      listed = new Map(listings.map((listing) => [listing.place.id, listing]));
      for (const [id, listing] of before) {
        if (listed.has(id)) continue;
        const goal = goalOf(listing);
        const arrival = listings.find((each) => !before.has(each.place.id) && goalOf(each) === goal);
        departures.set(id, { goal, movedTo: arrival?.place.id });
      }
      return listings;
    },
    departure: (id) => departures.get(id),
    read: (place) => readings.keep(place.id, planStamp(machine, place), () => read(place)),
    latest(place, file, count) {
      const [recent, latest] =
        file === FINDINGS_FILE ? [findings, latestFindings] : [progress, latestProgress];
      return recent.keep(`${count} ${place.id}`, stampOf(join(place.dir, file)), () =>
        attempt(() => latest(place, count)),
      );
    },
  };
}

export function goalOf({ summary }: Listing): string {
  return summary.ok ? summary.value.goal : "";
}

/** The folder stands for a `.plan-sealed` that comes or goes. */
function planStamp(machine: Machine, place: Place): string {
  return [place.file, place.sideFile ?? place.dir].map(stampOf).join() + labelsStamp(machine, place.root);
}

function stampOf(path: string): string {
  // Reading the file reports whatever keeps it from being looked at.
  const stats = bestEffort(() => statSync(path, { throwIfNoEntry: false }));
  return stats ? `${stats.ino}:${stats.size}:${stats.ctimeMs}` : "";
}
