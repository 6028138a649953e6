export type Status = "pending" | "in_progress" | "complete" | "blocked" | "skipped";

/** Whose plan a file is. `markdown` is one in no known place, or in a place that several tools share. */
export type Format =
  "plankeep" | "spec-kit" | "openspec" | "kiro" | "superpowers" | "cursor" | "execplan" | "markdown";

export interface Task {
  /** The file's own id, or else a position: `2.3` is the third task of the second phase. */
  readonly id: string;
  /** Another name for it, where its own id is made of words. */
  readonly position?: string;
  /** One line, without status signs or a blocker's reason, so that it stays the same as work moves on. */
  readonly text: string;
  readonly status: Status;
  /** Why it is blocked. */
  readonly reason?: string;
  /** It comes after all other work. */
  readonly optional?: boolean;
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
  /** How many files the project had then. Only 0.1.0 recorded this. */
  readonly files?: number;
  /** What the run belongs to, in letters, digits, `_` and `-`. */
  readonly fingerprint?: string;
  /** The pass was fresh when its phase closed, so later work takes nothing from that phase. */
  readonly closed?: boolean;
}

export interface Phase {
  readonly id: string;
  readonly position?: string;
  /** One line that, like a task's text, stays the same as work moves on. */
  readonly title: string;
  readonly status: Status;
  readonly reason?: string;
  readonly optional?: boolean;
  readonly tasks: readonly Task[];
  /** The plain bullets of a phase that has no tasks. They have no status, and hooks never repeat them. */
  readonly steps?: readonly string[];
  readonly checks: readonly Check[];
}

/** A rule, a decision or an error. */
export interface Note {
  /** Such as `R1`, `D2` or `E3`. */
  readonly id: string;
  readonly text: string;
  /** The day it was made, as `2027-01-03`. */
  readonly date?: string;
}

export const NOTE_KINDS = ["rules", "decisions", "errors"] as const;
export type NoteKind = (typeof NOTE_KINDS)[number];

/** What keeps a file from being read with certainty. Each is worded to follow "Line 7 has". */
export const DOUBTS = {
  conflict: "a merge conflict marker",
  "unclosed-fence": "a code fence that is never closed",
  "unclosed-comment": "a comment that is never closed",
  "unknown-box": "a box whose meaning is unknown",
  "open-box": "an open box that is not among the plan's open tasks",
  contradiction: "a summary that calls a pending phase complete",
  "invalid-text": "text that is not valid in the file's encoding",
};

export interface Doubt {
  readonly kind: keyof typeof DOUBTS;
  /** Counted from 1. */
  readonly line: number;
}

/** What `task_plan.md` says, whatever dialect it says it in. */
export interface Plan {
  /** The stated goal, or else the title. Empty when the file has neither. */
  readonly goal: string;
  /** The plan's status as a whole, where it states one. A draft awaits the user's consent. */
  readonly status?: Status | "draft";
  readonly phases: readonly Phase[];
  /** Standing constraints. */
  readonly rules: readonly Note[];
  readonly decisions: readonly Note[];
  readonly errors: readonly Note[];
  readonly doubts: readonly Doubt[];
}

export type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

export const EMPTY_PLAN: Plan = { goal: "", phases: [], rules: [], decisions: [], errors: [], doubts: [] };

export function isOpen({ status }: { readonly status: Status }): boolean {
  return status !== "complete" && status !== "skipped";
}

/** A phase that is marked complete may still have an open task. One that is skipped takes its tasks with it. */
export function hasOpenWork(phase: Phase): boolean {
  return isOpen(phase) || (phase.status === "complete" && phase.tasks.some(isOpen));
}

/** The first phase in progress, else the first pending, else the first blocked, else the first with anything open. */
export function currentPhase({ phases }: Plan): Phase | undefined {
  const firstWith = (status: Status) => phases.find((phase) => phase.status === status && !phase.optional);
  return firstWith("in_progress") ?? firstWith("pending") ?? firstWith("blocked") ?? phases.find(hasOpenWork);
}

export function isFinished(plan: Plan): boolean {
  if (plan.doubts.length > 0) return false;
  if (plan.phases.length === 0) return plan.status === "complete" || !plan.goal;
  return !plan.phases.some(hasOpenWork);
}

/** Marked complete although one of its checks has no pass on record. */
export function isUnverified({ status, checks }: Phase): boolean {
  return status === "complete" && checks.some(({ result }) => !result?.passed);
}

const itemLists = new WeakMap<readonly Phase[], (Phase | Task)[]>();

/** Every phase, each followed by its tasks. One command asks for them many times. */
export function itemsOf({ phases }: Plan): readonly (Phase | Task)[] {
  const known = itemLists.get(phases);
  if (known) return known;
  const items: (Phase | Task)[] = [];
  const add = (item: Phase | Task) => items.push(item);
  phases.forEach((phase) => {
    add(phase);
    phase.tasks.forEach(add);
  });
  itemLists.set(phases, items);
  return items;
}

export function notesOf({ rules, decisions, errors }: Plan): Note[] {
  return [...rules, ...decisions, ...errors];
}

export function textOf(item: Phase | Task | Note): string {
  return "text" in item ? item.text : item.title;
}

export function describeDoubt({ kind, line }: Doubt): string {
  return `line ${line} has ${DOUBTS[kind]}`;
}
