import { targetPlace } from "../../actions/target.ts";
import { PlankeepError } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import type { Edited } from "../../plan/editing/edit.ts";
import { addPhase, extendPhase } from "../../plan/editing/extend.ts";
import { phaseFromSpec } from "../../plan/editing/template.ts";
import { updatePlan } from "../../plan/files/update.ts";
import { itemsOf, type Phase, type Task, textOf } from "../../plan/model.ts";
import type { PlanOptions } from "./index.ts";
import { type PhaseOptions, phasesFrom } from "./phase-options.ts";
import { reportUpdate } from "./report.ts";

const ID = /^\d+(?:\.\d+)?$/;

export async function run(
  machine: Machine,
  first: string | undefined,
  texts: readonly string[],
  options: PlanOptions & PhaseOptions,
): Promise<void> {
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
  const edited = updatePlan(place, machine.now(), editors, (edit) =>
    describe(edit, (item) => `${item.id} "${textOf(item)}"`),
  );
  reportUpdate(machine, place, edited.after, options, () => describe(edited, (item) => item.id));
}
