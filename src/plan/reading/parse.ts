import { isOpen, type Phase, type Plan, type Status, type Task } from "../model.ts";
import type { Entry } from "./entry.ts";
import { reasonOf, statusOf } from "./marks.ts";
import { notesIn, type Outline, readOutline } from "./outline.ts";

/** Reads a plan in any dialect. Every text is a plan, if only an empty one. */
export function parsePlan(text: string): Plan {
  return planOf(readOutline(text));
}

export function planOf({ goal, overall, phases, decisions, errors }: Outline): Plan {
  // A plan that is declared complete speaks for the phases that say nothing themselves.
  const unstated = overall?.status === "complete" ? "complete" : "pending";
  return {
    goal,
    status: overall?.status,
    phases: phases.map((entry, index) => phaseOf(entry, `${index + 1}`, unstated)),
    decisions: notesIn(decisions),
    errors: notesIn(errors),
  };
}

/** The status that a phase's tasks give it when it states none. */
export function statusFromTasks(tasks: readonly Task[]): Status | undefined {
  if (tasks.length === 0) return undefined;
  const open = tasks.filter(isOpen);
  if (open.length === 0) return tasks.some(({ status }) => status === "complete") ? "complete" : "skipped";
  if (open.every(({ status }) => status === "blocked")) return "blocked";
  return tasks.some(({ status }) => status === "complete" || status === "in_progress")
    ? "in_progress"
    : "pending";
}

function phaseOf(entry: Entry, id: string, unstated: Status): Phase {
  const tasks = entry.tasks.map((task, index) => taskOf(task, `${id}.${index + 1}`));
  const number = entry.label?.number.text;
  return {
    id,
    title: entry.text,
    ...(number && number !== id && /^\d[\d.]*$/.test(number) && { number }),
    ...progressOf(entry, statusFromTasks(tasks) ?? unstated),
    tasks,
    ...(entry.check && { check: { command: entry.check.command, result: entry.check.result } }),
  };
}

function taskOf(entry: Entry, id: string): Task {
  const { status, reason } = progressOf(entry, "pending");
  return reason ? { id, text: entry.text, status, reason } : { id, text: entry.text, status };
}

function progressOf({ marks, echoes }: Entry, otherwise: Status): Pick<Task, "status" | "reason"> {
  const status = statusOf(marks) ?? statusOf(echoes) ?? otherwise;
  const reason = status === "blocked" ? (reasonOf(marks) ?? reasonOf(echoes)) : undefined;
  return reason ? { status, reason } : { status };
}
