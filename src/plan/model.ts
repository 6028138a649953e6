export type Status = "pending" | "in_progress" | "complete" | "blocked" | "skipped";

export interface Task {
  /** A position: `2.3` is the third task of the second phase. */
  readonly id: string;
  /** One line, without status marks or a blocker's reason, so that it stays the same as work moves on. */
  readonly text: string;
  readonly status: Status;
  /** Why it is blocked. */
  readonly reason?: string;
}

/** The command that proves a phase, and how its latest run went. */
export interface Check {
  readonly command: string;
  readonly result?: CheckResult;
}

export interface CheckResult {
  readonly passed: boolean;
  /** When the run ended, in ISO 8601. */
  readonly at: string;
  /** How many files the project had then. A deleted file leaves no time behind to compare. */
  readonly files?: number;
}

export interface Phase {
  readonly id: string;
  /** One line that, like a task's text, stays the same as work moves on. */
  readonly title: string;
  /** The number that the file gives it, where that is not its id, as in a plan that starts at phase 0. */
  readonly number?: string;
  readonly status: Status;
  readonly reason?: string;
  readonly tasks: readonly Task[];
  readonly check?: Check;
}

/** What `task_plan.md` says, whatever dialect it says it in. */
export interface Plan {
  /** The stated goal, or else the title. Empty when the file has neither. */
  readonly goal: string;
  /** The plan's status as a whole, where it states one. A draft awaits the user's consent. */
  readonly status?: Status | "draft";
  readonly phases: readonly Phase[];
  readonly decisions: readonly string[];
  readonly errors: readonly string[];
}

export function isOpen({ status }: { readonly status: Status }): boolean {
  return status !== "complete" && status !== "skipped";
}

/** The first phase in progress, else the first that can be worked on, else the first that is blocked. */
export function currentPhase({ phases }: Plan): Phase | undefined {
  const firstWith = (status: Status) => phases.find((phase) => phase.status === status);
  return firstWith("in_progress") ?? firstWith("pending") ?? firstWith("blocked");
}

export function isFinished(plan: Plan): boolean {
  return plan.phases.length > 0 ? !plan.phases.some(isOpen) : plan.status === "complete" || !plan.goal;
}

/** Marked complete although its check has no pass on record. */
export function isUnverified({ status, check }: Phase): boolean {
  return status === "complete" && check !== undefined && !check.result?.passed;
}

/** Every phase, each followed by its tasks. */
export function itemsOf({ phases }: Plan): (Phase | Task)[] {
  const items: (Phase | Task)[] = [];
  for (const phase of phases) {
    items.push(phase);
    for (const task of phase.tasks) items.push(task);
  }
  return items;
}

export function textOf(item: Phase | Task): string {
  return "text" in item ? item.text : item.title;
}

export function describeResult({ result }: Check): string {
  return result ? `${result.passed ? "passed" : "failed"} ${result.at}` : "not run";
}
