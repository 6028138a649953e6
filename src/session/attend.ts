/** Which plan a conversation is on. It stays with that plan, whatever is created or selected elsewhere. */

import type { Reading } from "../calls/reading.ts";
import { findPlace, placeById } from "../plan/files/choose.ts";
import { hasPlan, isArchived, livePlaces, type Place, possiblePlaces } from "../plan/files/project.ts";
import { placesNamedBy, planOption } from "../trust/judge.ts";
import { type Review, review } from "../trust/review.ts";
import { type Binding, bind, goalKeyOf, isClaimed, type Switch, selectedPlace } from "./binding.ts";
import type { Scene } from "./watch.ts";

/** A plan, with what the seal has just found about it. */
export interface Attended extends Review {
  readonly place: Place;
}

export interface Attention {
  readonly plan?: Attended;
  /** How many unfinished plans there are, when none of them is the obvious one. */
  readonly undecided?: number;
  /** The conversation made, selected or wrote to its plan. */
  readonly chosen: boolean;
  /** The call that is about to run changes the plan's files. */
  readonly updating: boolean;
}

const UPDATES = /^(add|archive|block|done|gate|new|note|reopen|skip|start|use|verify)$/;
/** With more plans than this, the search for the unfinished one waits for the next prompt. */
const SURVEYED_MID_TURN = 20;
/** File times trail the clock. */
const CLOCK_SLACK = 50;

export async function attend(scene: Scene, binding: Binding, bound: Place | undefined): Promise<Attention> {
  const { machine, event, root, reading } = scene;
  const pinned = machine.env.PLAN_ID ? placeById(root, machine.env.PLAN_ID) : undefined;
  let plan = await look(scene, pinned ?? bound);
  const switched = binding.switching !== undefined && bound !== undefined && bound.id !== binding.id;
  let chosen = pinned !== undefined || switched || (plan !== undefined && binding.chosen === true);

  let undecided: number | undefined;
  if (!pinned && (!plan || plan.finished)) {
    const found = await survey(scene);
    // When its own plan is finished or gone, a conversation takes up only a plan that is nobody else's.
    const isNew = !plan && binding.id === undefined;
    if (found.plan && (isNew || (!found.plan.finished && !isClaimed(machine, found.plan.place)))) {
      [plan, chosen] = [found.plan, false];
    }
    undecided = plan ? undefined : found.undecided;
  }

  const updated = reading ? placesUpdated(reading, root, plan?.place) : [];
  const updating = updated.some(({ dir }) => dir === plan?.dir);
  const isFree = !chosen || plan?.finished;
  const adopted = updating ? undefined : updated.find((place) => isFree || !hasPlan(place));
  const move: Switch | undefined =
    (reading && switchIn(reading, machine.now() - CLOCK_SLACK)) ??
    (adopted && { kind: "write", id: adopted.id });
  const isSameTurn = event.kind !== "prompt" && event.kind !== "stop";
  const next: Binding = {
    id: plan?.place.id ?? binding.id,
    chosen: chosen || updating,
    switching: move ?? (isSameTurn && !switched ? binding.switching : undefined),
  };
  const isSame = next.id === binding.id && next.chosen === Boolean(binding.chosen);
  if (!isSame || next.switching !== binding.switching) bind(machine, event.conversation, root, next);
  return {
    plan,
    undecided,
    chosen: chosen || updating,
    updating: updating || move !== undefined,
  };
}

async function look({ machine }: Scene, place: Place | undefined): Promise<Attended | undefined> {
  const reviewed = place && (await review(machine, place));
  return reviewed?.stamps.plan && place ? { ...reviewed, place } : undefined;
}

/** The selected plan, or else the only unfinished one. */
async function survey(scene: Scene): Promise<{ plan?: Attended; undecided?: number }> {
  const { event, root } = scene;
  const active = await look(scene, await selectedPlace(root));
  if (active) return { plan: active };
  const isMidTurn = event.kind !== "start" && event.kind !== "prompt";
  if (isMidTurn && possiblePlaces(root).length > SURVEYED_MID_TURN) return {};
  const unfinished: Attended[] = [];
  for (const place of livePlaces(root)) {
    const plan = await look(scene, place);
    if (plan && !plan.finished) unfinished.push(plan);
  }
  return unfinished.length > 1 ? { undecided: unfinished.length } : { plan: unfinished[0] };
}

function placesUpdated({ writes, bookkeeping }: Reading, root: string, current: Place | undefined): Place[] {
  const byCommand = bookkeeping.flatMap(([subcommand = "", ...args]) => {
    if (!UPDATES.test(subcommand)) return [];
    const id = planOption(args);
    return (id === undefined ? current : findPlace(root, id)) ?? [];
  });
  const byFile = writes
    .map((path) => placesNamedBy(path, root))
    .flatMap((places) => (places.length === 1 ? places : []));
  return [...byCommand, ...byFile].filter((place) => place.root === root && !isArchived(place));
}

function switchIn({ bookkeeping }: Reading, after: number): Switch | undefined {
  const [subcommand, ...args] = bookkeeping.findLast(([name]) => name === "new" || name === "use") ?? [];
  if (subcommand === undefined || args.includes("--help")) return undefined;
  const isSpelledOut = !args.some((arg) => /^--from\b|[$`]/.test(arg));
  const id = planOption(args) ?? args.find((arg) => !arg.startsWith("-"));
  if (subcommand === "use") return { kind: "use", after, id: isSpelledOut ? id : undefined };
  return { kind: "new", after, goalKeys: isSpelledOut ? args.slice(0, 20).map(goalKeyOf) : undefined };
}
