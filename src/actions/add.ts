import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import type { Edited } from "../plan/editing/edit.ts";
import { addPhase, extendPhase } from "../plan/editing/extend.ts";
import { phaseFromSpec } from "../plan/editing/template.ts";
import { itemsOf, type Phase, type Task, textOf } from "../plan/model.ts";
import { changePlan } from "./change.ts";
import { type PhaseOptions, phasesFrom } from "./phases.ts";
import type { PlanOptions } from "./report.ts";
import { type Update, updateOf } from "./report.ts";
import { targetPlace } from "./target.ts";

const ID = /^\d+(?:\.\d+)?$/;

export interface AddInput extends PlanOptions, PhaseOptions {
  /** A phase's id, or a new phase as `Title: task; task`. */
  readonly to?: string;
  readonly tasks?: readonly string[];
}

export async function add(machine: Machine, options: AddInput): Promise<Update> {
  const { to: first, tasks: texts = [] } = options;
  const id = first !== undefined && ID.test(first) ? first : undefined;
  const named = first === undefined ? [] : [phaseFromSpec(first)];
  const phases = phasesFrom(
    options,
    named.map((phase) => ({ ...phase, tasks: [...phase.tasks, ...texts.map((text) => ({ text }))] })),
  );
  const check = id && phases[0]?.check;
  if (
    phases.length === 0 ||
    [first ?? "-", ...texts].some((text) => !text.trim()) ||
    (id && !check && texts.length === 0)
  ) {
    throw new PlankeepError(
      "usage",
      "There is nothing to add.",
      'Add a task with `plankeep add 2 "task"`, or a phase with `plankeep add --phase "Title: task; task"`.',
    );
  }
  const place = await targetPlace(machine, options.plan, "write");
  const editors = phases.map((phase, index) =>
    id && index === 0 ? extendPhase(id, texts, check) : addPhase(phase),
  );
  const describe = ({ before, after }: Edited, name: (item: Phase | Task) => string) => {
    const known = new Set(itemsOf(before).map((item) => item.id));
    const added = itemsOf(after).filter((item) => !known.has(item.id));
    return [
      added.length > 0 && `Added ${added.map(name).join(", ")}.`,
      check && `Set the check of phase ${id}.`,
    ]
      .filter(Boolean)
      .join(" ");
  };
  const edited = changePlan(machine, place, editors, (edit) =>
    describe(edit, (item) => `${item.id} "${textOf(item)}"`),
  );
  return updateOf(machine, place, edited.after, () => describe(edited, (item) => item.id));
}
