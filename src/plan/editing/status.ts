/** Changes of status. */
import { replace, type Splice } from "../../markdown/splice.ts";
import { isOpen, type Phase, type Plan, type Status, type Task } from "../model.ts";
import { itemAt } from "../naming.ts";
import { type Item, statesNothing } from "../reading/item.ts";
import { isYaml, type Outline } from "../reading/outline.ts";
import { statusFromTasks } from "../reading/parse.ts";
import { statusOf } from "../reading/sign.ts";
import { type Editor, sameText } from "./edit.ts";
import { type Restatement, restate } from "./restate.ts";
import { onlyTodos, restateTodo } from "./todos.ts";

export interface StatusChange extends Restatement {
  readonly ids: readonly string[];
  /** Whether a phase may close along with its last task. By default, unless it has a check. */
  readonly mayClose?: (phase: Phase) => boolean;
}

export function changeStatus(change: StatusChange): Editor {
  return (plan, outline) => {
    const named = new Set(change.ids.map((id) => itemAt(plan, id)));
    const wanted = new Map<Phase | Task, Restatement>();
    const splices = plan.phases.flatMap((phase, index) => {
      if (!named.has(phase) && !phase.tasks.some((task) => named.has(task))) return [];
      const item = outline.phases[index] as Item;
      const inYaml = isYaml(outline, item.block);
      const closesAll =
        named.has(phase) && (change.status === "complete" || (inYaml && change.status === "skipped"));
      const isChanged = (task: Task) => named.has(task) || (closesAll && isOpen(task) && !task.optional);
      const tasks = phase.tasks.map((task) => (isChanged(task) ? { ...task, status: change.status } : task));
      const taskSplices = phase.tasks.flatMap((task, at) => {
        if (!isChanged(task)) return [];
        wanted.set(task, change);
        return (inYaml ? restateTodo : restate)(item.tasks[at] as Item, change, item.tasks);
      });
      const next = named.has(phase) && !inYaml ? change : following(phase, tasks, item, change);
      wanted.set(phase, next);
      const needsNoSign = statesNothing(item)
        ? statusFromTasks(tasks) === next.status && !next.reason
        : next === phase;
      if (inYaml && named.has(phase) && !closesAll) throw onlyTodos();
      return needsNoSign ? taskSplices : [...taskSplices, ...restate(item, next, outline.phases)];
    });
    const took = (after: Plan) => {
      const isAsMeant = (item: Phase | Task, was?: Phase | Task) => was && isAs(item, wanted.get(was) ?? was);
      const isPhaseAsMeant = (phase: Phase, index: number) => {
        const was = plan.phases[index] as Phase;
        if (phase === was && !wanted.has(was)) return true;
        return isAsMeant(phase, was) && phase.tasks.every((task, at) => isAsMeant(task, was.tasks[at]));
      };
      return sameText(plan, after) && after.phases.every(isPhaseAsMeant);
    };
    return { splices, took };
  };
}

/** Takes a plan out of draft. */
export const agreeToDraft: Editor = (plan, { overall }) => ({
  splices: overall?.status === "draft" ? overall.signs.map((word) => replace(word, "agreed")) : [],
  took: (after) => after.status !== "draft" && sameText(plan, after),
});

/** Reopens a closed phase that is about to get open work. One that states no status follows its tasks anyway. */
export function reopening(phase: Phase, item: Item, { phases }: Outline): Splice[] {
  return isOpen(phase) || statesNothing(item) ? [] : restate(item, { status: "in_progress" }, phases);
}

/** What a phase becomes when only some of its tasks were named. */
function following(phase: Phase, tasks: readonly Task[], item: Item, change: StatusChange): Restatement {
  const { status, mayClose = ({ checks }) => checks.length === 0 } = change;
  const fromTasks = statusFromTasks(tasks) as Status;
  const isWorkedOut = fromTasks === "complete" || fromTasks === "skipped";
  if (isWorkedOut && isOpen(phase) && mayClose(phase)) return { status: fromTasks };
  if (statesNothing(item)) return { status: isWorkedOut && isOpen(phase) ? "in_progress" : fromTasks };
  // A box that is ticked over open tasks reads as in progress, and is put right along with them.
  if (isOpen(phase) && statusOf(item.signs) === "complete") return { status: "in_progress" };
  const wakesIt = isOpen({ status }) && !isOpen(phase);
  return wakesIt || (status === "in_progress" && phase.status !== status) ? { status: "in_progress" } : phase;
}

function isAs(item: Phase | Task, { status, reason }: Restatement): boolean {
  return item.status === status && (!reason || item.reason?.startsWith(reason) === true);
}
