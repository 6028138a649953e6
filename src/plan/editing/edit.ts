/** Changes of status. Each is a list of splices, which `save.ts` applies under a lock. */
import { PlankeepError } from "../../error.ts";
import { decodeText, replace, type Splice, spliceBytes } from "../../markdown/splice.ts";
import { isOpen, itemsOf, type Phase, type Plan, type Status, type Task, textOf } from "../model.ts";
import type { Item } from "../reading/items.ts";
import { type Outline, readOutline } from "../reading/outline.ts";
import { planOf, statusFromTasks } from "../reading/parse.ts";
import { type Restatement, restate } from "./restate.ts";

/** A change to a plan, and a test that the result reads as it was meant. */
export interface Edit {
  readonly splices: readonly Splice[];
  readonly took: (after: Plan) => boolean;
}

export type Editor = (plan: Plan, outline: Outline) => Edit;

export interface Edited {
  readonly bytes: Buffer;
  readonly before: Plan;
  readonly after: Plan;
}

export interface StatusChange extends Restatement {
  readonly ids: readonly string[];
  /** Whether a phase may close along with its last task. By default, unless it has a check. */
  readonly mayClose?: (phase: Phase) => boolean;
}

/** Applies edits in turn to a file's bytes. All are refused unless each result reads back as it was meant. */
export function applyEdits(original: Buffer, editors: readonly Editor[]): Edited {
  let bytes = original;
  let outline = readOutline(decodeText(bytes));
  const before = planOf(outline);
  let after = before;
  for (const editor of editors) {
    const { splices, took } = editor(after, outline);
    if (splices.length > 0) {
      bytes = spliceBytes(bytes, outline.source, splices);
      outline = readOutline(decodeText(bytes));
      after = planOf(outline);
    }
    if (took(after)) continue;
    throw new PlankeepError(
      "cannot-edit",
      "In this plan's layout the change would not read back as it was meant, so nothing was changed.",
      "Edit the plan file directly. An unclosed code fence or comment is one cause.",
    );
  }
  return { bytes, before, after };
}

export function changeStatus(change: StatusChange): Editor {
  return (plan, outline) => {
    const named = new Set(change.ids.map((id) => itemAt(plan, id)));
    const wanted = new Map<string, Restatement>();
    const splices = plan.phases.flatMap((phase, index) => {
      if (!named.has(phase) && !phase.tasks.some((task) => named.has(task))) return [];
      const layout = outline.phases[index] as Item;
      const closesAll = named.has(phase) && change.status === "complete";
      const isChanged = (task: Task) => named.has(task) || (closesAll && isOpen(task));
      const tasks = phase.tasks.map((task) => (isChanged(task) ? { ...task, status: change.status } : task));
      const taskSplices = phase.tasks.flatMap((task, at) => {
        if (!isChanged(task)) return [];
        wanted.set(task.id, change);
        return restate(layout.tasks[at] as Item, change, layout.tasks);
      });
      const next = named.has(phase) ? change : following(phase, tasks, layout, change);
      wanted.set(phase.id, next);
      const needsNoSign = statesNothing(layout)
        ? statusFromTasks(tasks) === next.status && !next.reason
        : next === phase;
      return needsNoSign ? taskSplices : [...taskSplices, ...restate(layout, next, outline.phases)];
    });
    const expected = itemsOf(plan).map((item) => wanted.get(item.id) ?? item);
    const took = (after: Plan) =>
      sameText(plan, after) &&
      itemsOf(after).every((item, index) => isAs(item, expected[index] as Restatement));
    return { splices, took };
  };
}

/** Takes a plan out of draft. */
export const agreeToDraft: Editor = (plan, { overall }) => ({
  splices: overall?.status === "draft" ? [replace(overall.word, "agreed")] : [],
  took: (after) => after.status !== "draft" && sameText(plan, after),
});

export function itemAt({ phases }: Plan, id: string): Phase | Task {
  const [, phaseAt, taskAt] = /^(\d+)(?:\.(\d+))?$/.exec(id) ?? [];
  if (!phaseAt)
    throw new PlankeepError(
      "usage",
      `${JSON.stringify(id)} is not an id.`,
      "Ids are positions: phase 2, task 2.3.",
    );
  const phase = phases[Number(phaseAt) - 1];
  const item = taskAt === undefined ? phase : phase?.tasks[Number(taskAt) - 1];
  if (item) return item;
  const count = phase
    ? `Phase ${phase.id} has ${phase.tasks.length} tasks`
    : `The plan has ${phases.length} phases`;
  throw new PlankeepError(
    "unknown-id",
    `There is no ${taskAt === undefined ? "phase" : "task"} ${id}. ${count}.`,
    "`plankeep status` shows the ids.",
  );
}

/** Whether two plans have the same goal, phases and tasks, whatever their statuses. */
export function sameText(a: Plan, b: Plan): boolean {
  const [ours, theirs] = [itemsOf(a), itemsOf(b)];
  const isSame = (item: Phase | Task, other?: Phase | Task) =>
    item.id === other?.id && textOf(item) === textOf(other);
  return (
    a.goal === b.goal && ours.length === theirs.length && ours.every((item, at) => isSame(item, theirs[at]))
  );
}

/** What a phase becomes when only some of its tasks were named. */
function following(phase: Phase, tasks: readonly Task[], layout: Item, change: StatusChange): Restatement {
  const { status, mayClose = ({ checks }) => checks.length === 0 } = change;
  const fromTasks = statusFromTasks(tasks) as Status;
  const isWorkedOut = fromTasks === "complete" || fromTasks === "skipped";
  if (isWorkedOut && isOpen(phase) && mayClose(phase)) return { status: fromTasks };
  if (statesNothing(layout)) return { status: isWorkedOut && isOpen(phase) ? "in_progress" : fromTasks };
  const wakesIt = isOpen({ status }) && !isOpen(phase);
  return wakesIt || (status === "in_progress" && phase.status !== status) ? { status: "in_progress" } : phase;
}

function statesNothing({ signs, echoes }: Item): boolean {
  return ![...signs, ...echoes].some(({ status }) => status);
}

function isAs(item: Phase | Task, { status, reason }: Restatement): boolean {
  return item.status === status && (!reason || item.reason?.startsWith(reason) === true);
}
