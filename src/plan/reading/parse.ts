import { isOpen, type Note, type Phase, type Plan, type Status, type Task } from "../model.ts";
import type { Item } from "./items.ts";
import { type Outline, type ReadOptions, readOutline } from "./outline.ts";
import { reasonOf, statusOf } from "./signs.ts";

/** Reads a plan in any dialect. Every text is a plan, if only an empty one. */
export function parsePlan(text: string, options?: ReadOptions): Plan {
  return planOf(readOutline(text, options));
}

export function planOf({ goal, overall, phases, notes, doubts }: Outline): Plan {
  // A plan that is declared complete speaks for the phases that say nothing themselves.
  const unstated = overall?.status === "complete" ? "complete" : "pending";
  return {
    goal: goal?.text ?? "",
    status: overall?.status,
    phases: phases.map((item, index) => phaseOf(item, `${index + 1}`, unstated)),
    rules: notes.rules.items.map(noteOf),
    decisions: notes.decisions.items.map(noteOf),
    errors: notes.errors.items.map(noteOf),
    doubts,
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

function phaseOf(item: Item, id: string, unstated: Status): Phase {
  const tasks = item.tasks.map((task, index) => taskOf(task, `${id}.${index + 1}`));
  const number = item.label?.number.text;
  return {
    id,
    title: item.text,
    ...(number && number !== id && /^\d[\d.]*$/.test(number) && { number }),
    ...progressOf(item, statusFromTasks(tasks) ?? unstated),
    tasks,
    checks: item.checks.map(({ command, result }) => ({ command, result })),
  };
}

function taskOf(item: Item, id: string): Task {
  const { status, reason } = progressOf(item, "pending");
  return reason ? { id, text: item.text, status, reason } : { id, text: item.text, status };
}

function noteOf({ id, text, date }: Note): Note {
  return date ? { id, text, date } : { id, text };
}

function progressOf({ signs, echoes }: Item, otherwise: Status): Pick<Task, "status" | "reason"> {
  const status = statusOf(signs) ?? statusOf(echoes) ?? otherwise;
  const reason = status === "blocked" ? (reasonOf(signs) ?? reasonOf(echoes)) : undefined;
  return reason ? { status, reason } : { status };
}
