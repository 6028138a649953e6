import { lineStart } from "../../markdown/lines.ts";
import {
  hasOpenWork,
  isOpen,
  type Mutable,
  type Note,
  type Phase,
  type Plan,
  type Status,
  type Task,
} from "../model.ts";
import { type Finding, openBoxes, withLines } from "./doubts.ts";
import { type Item, NONE } from "./item.ts";
import { plainSteps } from "./items.ts";
import { type Outline, type ReadOptions, readOutline } from "./outline.ts";
import { reasonOf, statusOf } from "./sign.ts";
import { isOptional, isUnknownBox, mayHaveUnknownBox, readSigned } from "./signs.ts";
import { isPointerWord } from "./words.ts";

/** An id with no room for words, such as `2.1`, `T014`, `A` or `2.a3f`. */
const PLAIN_ID = /^(?:[A-Zp]?(?:\d[\d-]*[a-z]?|[\da-f]{3})|[A-Z](?:-[A-Z])?)(?:\.(?:\d+[a-z]?|[\da-f]{3}))*$/;

const plans = new WeakMap<Outline, Plan>();

/** Reads a plan in any dialect. Every text is a plan, if only an empty one. */
export function parsePlan(text: string, options?: ReadOptions): Plan {
  return planOf(readOutline(text, options));
}

/** It shares with the plan of an `earlier` outline the phases that have stayed as they were. */
export function planOf(outline: Outline, earlier?: Outline): Plan {
  const plan = plans.get(outline) ?? readingOf(outline, earlier);
  plans.set(outline, plan);
  return plan;
}

function readingOf(outline: Outline, earlier?: Outline): Plan {
  const { goal, overall, notes } = outline;
  // A plan that is declared complete speaks for the phases that say nothing themselves.
  const unstated = overall?.status === "complete" ? "complete" : "pending";
  const known = earlier && earlier.overall?.status === overall?.status ? plans.get(earlier) : undefined;
  const phases = outline.phases.map((item, index) => {
    const was = earlier?.phases[index] === item ? known?.phases[index] : undefined;
    return was && hasSameIds(was, item) ? was : phaseOf(item, index + 1, unstated);
  });
  return {
    goal: goal?.text ?? "",
    status: overall?.status,
    phases,
    rules: notes.rules.items.map(noteOf),
    decisions: notes.decisions.items.map(noteOf),
    errors: notes.errors.items.map(noteOf),
    doubts: withLines(outline.source, [...outline.findings, ...planDoubts(outline, phases)]),
  };
}

/** The status that a phase's tasks give it when it states none. */
export function statusFromTasks(tasks: readonly Task[]): Status | undefined {
  if (tasks.length === 0) return undefined;
  if (!tasks.some(isOpen)) return tasks.some(({ status }) => status === "complete") ? "complete" : "skipped";
  if (tasks.every((task) => !isOpen(task) || task.status === "blocked")) return "blocked";
  return tasks.some(({ status }) => status === "complete" || status === "in_progress")
    ? "in_progress"
    : "pending";
}

function hasSameIds({ id, tasks }: Phase, item: Item): boolean {
  const isSame = (task: Item, at: number) => task.id === tasks[at]?.id && task.text === tasks[at].text;
  return item.id === id && item.tasks.every(isSame);
}

function phaseOf(item: Item, position: number, unstated: Status): Phase {
  const tasks = item.tasks.map((task, index) => taskOf(task, position, index));
  const checks = item.checks.map(({ command, result }) => ({ command, result }));
  const status = phaseStatus(item, tasks) ?? unstated;
  const phase: Mutable<Phase> = { id: item.id, title: item.text, status, tasks, checks };
  if (item.hasOwnId && !PLAIN_ID.test(item.id)) phase.position = `${position}`;
  const steps = tasks.length === 0 ? plainSteps(item) : NONE;
  if (steps.length > 0) phase.steps = steps.map((step) => readSigned(step, "task").text).filter(Boolean);
  return withDetails(phase, item);
}

/** A stated status outranks the tasks, except for a box that is ticked over open ones, and a stale "(current)". */
function phaseStatus({ signs, echoes }: Item, tasks: readonly Task[]): Status | undefined {
  const stated = statusOf(signs) ?? statusOf(echoes);
  if (
    stated === "complete" &&
    signs[0]?.kind === "box" &&
    tasks.some((task) => isOpen(task) && !task.optional)
  )
    return "in_progress";
  const isStale =
    stated === "in_progress" &&
    tasks.length > 0 &&
    signs.some(({ text }) => isPointerWord(text)) &&
    !tasks.some(isOpen);
  return !stated || isStale ? statusFromTasks(tasks) : stated;
}

function taskOf(item: Item, phasePosition: number, index: number): Task {
  const { id, text, signs, echoes } = item;
  const stated = statusOf(signs) ?? statusOf(echoes) ?? "pending";
  // Only the box itself can say that a task with a box is done.
  const status = stated === "complete" && signs[0]?.kind === "box" ? (signs[0].status as Status) : stated;
  const task: Mutable<Task> = { id, text, status };
  if (item.hasOwnId && !PLAIN_ID.test(id)) task.position = `${phasePosition}.${index + 1}`;
  return withDetails(task, item);
}

function withDetails<T extends Mutable<Phase | Task>>(read: T, item: Item): T {
  const reason = read.status === "blocked" && (reasonOf(item.signs) ?? reasonOf(item.echoes));
  if (reason) read.reason = reason;
  if (isOptional(item.line)) read.optional = true;
  return read;
}

function noteOf({ id, text, date }: Note): Note {
  return date ? { id, text, date } : { id, text };
}

function planDoubts(
  { source, sections, hidden, claim, phases: items }: Outline,
  phases: readonly Phase[],
): Finding[] {
  const isOver = !phases.some(hasOpenWork);
  const findings: Finding[] = [];
  const skipped: Item[] = [];
  const look = (item: Item, { status }: Phase | Task) => {
    if (status === "skipped") skipped.push(item, ...item.repeats);
    else if (item.signs[0] && isUnknownBox(item.signs[0]))
      findings.push({ kind: "unknown-box", at: item.block.at });
  };
  (isOver || mayHaveUnknownBox(source) ? phases : []).forEach((phase, index) => {
    const item = items[index] as Item;
    look(item, phase);
    if (phase.status !== "skipped")
      phase.tasks.forEach((task, at) => void look(item.tasks[at] as Item, task));
  });
  const isClaimed = ({ id }: Phase) => claim && Number(id) >= claim.from && Number(id) <= claim.to;
  if (claim && phases.some((phase) => phase.status === "pending" && isClaimed(phase)))
    findings.push({ kind: "contradiction", at: claim.at });
  if (!isOver) return findings;

  const ranges = skipped
    .map(({ block, end }) => ({ at: lineStart(source, block.at), end }))
    .sort((a, b) => a.at - b.at);
  // A file that is nothing but a fence has no examples: the plan is in there.
  const isAllHidden = sections.length === 1 && sections[0]?.blocks.length === 0;
  return [...findings, ...openBoxes(source, isAllHidden ? [] : hidden, ranges)];
}
