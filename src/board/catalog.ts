import { statSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../error.ts";
import type { Machine } from "../machine.ts";
import { loadPlan } from "../plan/files/load.ts";
import { FINDINGS_FILE, hasPlan, PLAN_FILE, type Place, possiblePlaces } from "../plan/files/project.ts";
import { type JournalFile, type Latest, latestFindings, latestProgress } from "../plan/journal/read.ts";
import { isFinished, isOpen, isUnverified, type Phase, type Plan, type Task } from "../plan/model.ts";
import { planFile } from "../state/store.ts";
import { type SealView, viewSeal } from "../trust/view.ts";
import { type Attempt, attempt } from "./attempt.ts";
import { Recent } from "./recent.ts";

const GOAL_CHARS = 200;

export interface Reading {
  readonly plan: Plan;
  readonly seal: SealView;
}

/** What the list of plans shows. One is kept for every plan, so it stays small. */
export interface Summary {
  readonly goal: string;
  readonly finished: boolean;
  readonly phases: Tally;
  readonly blocked: number;
  readonly unverified: number;
  readonly held: number;
}

export interface Tally {
  readonly closed: number;
  readonly total: number;
}

export interface Listing {
  readonly place: Place;
  readonly summary: Attempt<Summary>;
}

/** A project's plans as they are on disk now. A plan is parsed again only when its file or its seal moved. */
export interface Catalog {
  readonly root: string;
  list(): Listing[];
  read(place: Place): Attempt<Reading>;
  latest(place: Place, file: JournalFile, count: number): Attempt<Latest>;
}

export function catalogOf(machine: Machine, root: string): Catalog {
  let listed = new Map<string, Listing & { stamp: string }>();
  const readings = new Recent<Attempt<Reading>>();
  const findings = new Recent<Attempt<Latest>>();
  const progress = new Recent<Attempt<Latest>>();

  function read(place: Place): Attempt<Reading> {
    return attempt(() => {
      const plan = loadPlan(place);
      return { plan, seal: viewSeal(machine, place, plan) };
    });
  }

  function listingOf(place: Place): Listing & { stamp: string } {
    const stamp = planStamp(machine, place);
    const known = listed.get(place.id);
    if (known?.stamp === stamp) return known;
    const reading = readings.peek(place.id, stamp) ?? read(place);
    return { place, stamp, summary: reading.ok ? { ok: true, value: summarize(reading.value) } : reading };
  }

  return {
    root,
    list() {
      const listings = possiblePlaces(root).filter(hasPlan).map(listingOf);
      listed = new Map(listings.map((listing) => [listing.place.id, listing]));
      return listings;
    },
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

export function tallyOf(items: readonly (Phase | Task)[]): Tally {
  return { closed: items.filter((item) => !isOpen(item)).length, total: items.length };
}

/** Blocked tasks, and blocked phases that no such task accounts for. */
export function blockersOf({ phases }: Plan): (Phase | Task)[] {
  return phases.flatMap((phase) => {
    const tasks = phase.tasks.filter(({ status }) => status === "blocked");
    return phase.status === "blocked" && (phase.reason || tasks.length === 0) ? [phase, ...tasks] : tasks;
  });
}

function summarize({ plan, seal }: Reading): Summary {
  return {
    // A slice alone would keep the whole file's text in memory.
    goal: structuredClone(plan.goal.slice(0, GOAL_CHARS)),
    finished: isFinished(plan),
    phases: tallyOf(plan.phases),
    blocked: blockersOf(plan).length,
    unverified: plan.phases.filter(isUnverified).length,
    held: seal.held.length,
  };
}

/** Sealing and approving create or replace files, which shows on the plan's folder or its private one. */
function planStamp(machine: Machine, place: Place): string {
  return [join(place.dir, PLAN_FILE), place.dir, planFile(machine, place, ".")].map(stampOf).join();
}

function stampOf(path: string): string {
  // Reading the file reports whatever keeps it from being looked at.
  const stats = bestEffort(() => statSync(path, { throwIfNoEntry: false }));
  return stats ? `${stats.ino}:${stats.size}:${stats.ctimeMs}` : "";
}
