import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { addPhase, extendPhase } from "../plan/editing/extend.ts";
import { phaseFromSpec } from "../plan/editing/template.ts";
import { itemsOf, type Plan } from "../plan/model.ts";
import { unmatched } from "../unmatched.ts";
import { changePlan } from "./change.ts";
import { type PhaseOptions, phasesFrom } from "./phases.ts";
import type { PlanOptions, Update } from "./report.ts";
import { targetPlace } from "./target.ts";
import type { Wording } from "./wording.ts";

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
  const wording: Wording = ({ before, after, now }) => {
    const [added] = unmatched(itemsOf(after), itemsOf(before), (item) => item.id);
    const checks = (plan: Plan) => plan.phases.flatMap((phase) => phase.checks);
    const parts = [...added, ...unmatched(checks(after), checks(before), ({ command }) => command)[0]];
    return [parts.length > 0 ? `Added ${now(parts)}.` : "The phase has that check already."];
  };
  return changePlan(machine, place, editors, { wording }).update();
}
