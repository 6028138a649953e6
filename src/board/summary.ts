/** How far along a plan is. */
import { isFinished, isOpen, type Phase, type Plan, type Task } from "../plan/model.ts";

const GOAL_CHARS = 200;

/** What the list of plans shows. One is kept for every plan, so it stays small. */
export interface Summary {
  readonly goal: string;
  readonly finished: boolean;
  readonly phases: Tally;
  readonly blocked: number;
  /** Complete phases with checks, whose standing can change while the plan does not. */
  readonly checked: readonly Phase[];
  readonly held: number;
}

export interface Tally {
  readonly done: number;
  readonly skipped: number;
  readonly total: number;
}

export function summarize(plan: Plan, held: number): Summary {
  const checked = plan.phases.filter(({ status, checks }) => status === "complete" && checks.length > 0);
  // A slice of the file's text would keep all of it in memory.
  return structuredClone({
    goal: plan.goal.slice(0, GOAL_CHARS),
    finished: isWorkedOut(plan),
    phases: tallyOf(plan.phases),
    blocked: blockersOf(plan).length,
    checked: checked.map((phase) => ({ ...phase, tasks: [] })),
    held,
  });
}

/** An empty plan has nothing left to do, and yet nobody has finished it. */
export function isWorkedOut(plan: Plan): boolean {
  return isFinished(plan) && (plan.phases.length > 0 || plan.status === "complete");
}

export function tallyOf(items: readonly (Phase | Task)[]): Tally {
  const done = items.filter(({ status }) => status === "complete").length;
  return { done, skipped: items.filter((item) => !isOpen(item)).length - done, total: items.length };
}

/** Blocked tasks, and blocked phases that no such task accounts for. */
export function blockersOf({ phases }: Plan): (Phase | Task)[] {
  return phases.flatMap((phase) => {
    const tasks = phase.tasks.filter(({ status }) => status === "blocked");
    return phase.status === "blocked" && (phase.reason || tasks.length === 0) ? [phase, ...tasks] : tasks;
  });
}
