import { statSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../error.ts";
import type { Machine } from "../machine.ts";
import { loadPlan } from "../plan/load.ts";
import { isFinished, isOpen, isUnverified, type Phase, type Plan, type Task } from "../plan/model.ts";
import { hasPlan, PLAN_FILE, type Place, possiblePlaces } from "../plan/project.ts";
import { planFile } from "../seal/store.ts";
import { type SealView, viewSeal } from "../seal/view.ts";
import { type Attempt, attempt } from "./attempt.ts";

const GOAL_CHARS = 200;
/** Enough for a few open tabs. */
const PLANS_KEPT = 4;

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
}

export function catalogOf(machine: Machine, root: string): Catalog {
  let listed = new Map<string, Listing & { stamp: string }>();
  const kept = new Map<string, { stamp: string; reading: Attempt<Reading> }>();

  function readAt(place: Place, stamp: string): Attempt<Reading> {
    const known = kept.get(place.id);
    if (known?.stamp === stamp) return known.reading;
    return attempt(() => {
      const plan = loadPlan(place);
      return { plan, seal: viewSeal(machine, place, plan) };
    });
  }

  function listingOf(place: Place): Listing & { stamp: string } {
    const stamp = stampOf(machine, place);
    const known = listed.get(place.id);
    if (known?.stamp === stamp) return known;
    const reading = readAt(place, stamp);
    return { place, stamp, summary: reading.ok ? { ok: true, value: summarize(reading.value) } : reading };
  }

  return {
    root,
    list() {
      const listings = possiblePlaces(root).filter(hasPlan).map(listingOf);
      listed = new Map(listings.map((listing) => [listing.place.id, listing]));
      return listings;
    },
    read(place) {
      const stamp = stampOf(machine, place);
      const reading = readAt(place, stamp);
      kept.delete(place.id);
      kept.set(place.id, { stamp, reading });
      for (const id of [...kept.keys()].slice(0, -PLANS_KEPT)) kept.delete(id);
      return reading;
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
function stampOf(machine: Machine, place: Place): string {
  const paths = [join(place.dir, PLAN_FILE), place.dir, planFile(machine, place, ".")];
  // Reading the plan reports whatever keeps a path from being looked at.
  const stats = paths.map((path) => bestEffort(() => statSync(path, { throwIfNoEntry: false })));
  return stats.map((each) => each && `${each.ino}:${each.size}:${each.ctimeMs}`).join();
}
