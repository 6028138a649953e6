/** The one selection of entries, from which the digest, the brief and `resume` are all made. */
import type { Machine } from "../machine.ts";
import { unprovenChecks, type VerdictOf, verdictsIn } from "../plan/checks/verdict.ts";
import { loadPlan } from "../plan/files/load.ts";
import { livePlaces, type Place } from "../plan/files/project.ts";
import { headOf, repositoryAround } from "../plan/files/repository.ts";
import { branchBegunOn } from "../plan/journal/origin.ts";
import {
  type Check,
  currentPhase,
  hasOpenWork,
  isOpen,
  itemsOf,
  type Phase,
  type Plan,
  type Task,
} from "../plan/model.ts";
import type { Entry } from "../plan/reading/entries.ts";
import { documentsOf, read } from "../trust/documents.ts";
import { lastSeen } from "../trust/seen.ts";
import { type SealView, viewSeal } from "../trust/view.ts";

export interface Selection {
  readonly place: Place;
  readonly plan: Plan;
  readonly view: SealView;
  /** The project has other plans, so commands may need `--plan`. */
  readonly amongOthers: boolean;
  /** The branch that it was begun on, where that is not this one. */
  readonly otherBranch?: string;
  /** What stands in for a goal that is held. */
  readonly trustedGoal?: string;
  readonly phase?: Phase;
  /** The current phase's tasks that can be worked on. */
  readonly open: readonly Task[];
  readonly blocked: readonly (Phase | Task)[];
  readonly later: readonly Phase[];
  /** The first task or phase, anywhere, that can be worked on. */
  readonly next?: Phase | Task;
  /** Checks that a phase marked complete still owes. */
  readonly unproven: readonly { readonly phase: Phase; readonly check: Check }[];
  /** The held entries that hooks would otherwise repeat. */
  readonly heldAndLive: readonly Entry[];
  readonly verdictOf: VerdictOf;
}

/** The plan as it lies, with the seal's view of that very text. */
export function selectionFor(machine: Machine, place: Place): Selection {
  const documents = documentsOf(place);
  const [only] = documents;
  const plan = only && !place.sideFile ? read(only).plan : loadPlan(place);
  return select(machine, place, plan, viewSeal(machine, place, documents));
}

export function select(machine: Machine, place: Place, plan: Plan, view: SealView): Selection {
  const isWorkable = (item: Phase | Task) => isOpen(item) && item.status !== "blocked";
  const phase = currentPhase(plan);
  const verdictOf = verdictsIn(place, machine.env);
  const items = itemsOf(plan);
  const closed = new Set(view.held.length > 0 ? items.flatMap((item) => (isOpen(item) ? [] : item.id)) : []);
  const workIn = (each: Phase) => {
    if (each.status === "blocked" && !each.tasks.some(({ status }) => status === "blocked")) return undefined;
    const isWaiting = each.tasks.some(({ status }) => status === "blocked");
    return each.tasks.find(isWorkable) ?? (isWorkable(each) && !isWaiting ? each : undefined);
  };
  const workable = [...(phase ? [phase] : []), ...plan.phases].find(
    (each) => hasOpenWork(each) && workIn(each),
  );
  return {
    ...{ place, plan, view, phase, verdictOf },
    amongOthers: livePlaces(place.root).some(({ id }) => id !== place.id),
    get otherBranch() {
      return otherBranchOf(place);
    },
    trustedGoal: view.holds("goal", plan.goal) ? lastSeen(machine, place)?.trustedGoal : undefined,
    open: phase?.tasks.filter(isWorkable) ?? [],
    blocked: items.filter(({ status }) => status === "blocked"),
    later: plan.phases.filter((each) => each !== phase && isWorkable(each)),
    next: workable && workIn(workable),
    unproven: plan.phases.flatMap((each) =>
      unprovenChecks(each, verdictOf).map((check) => ({ phase: each, check })),
    ),
    heldAndLive: view.held.filter(({ id }) => !closed.has(id)),
  };
}

function otherBranchOf(place: Place): string | undefined {
  const repository = repositoryAround(place.root);
  const here = repository && headOf(repository).branch;
  const begunOn = here && branchBegunOn(place);
  return begunOn && begunOn !== here ? begunOn : undefined;
}
