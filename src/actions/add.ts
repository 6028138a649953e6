import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { setChecks } from "../plan/editing/checks.ts";
import type { Editor } from "../plan/editing/edit.ts";
import { addPhase, extendPhase } from "../plan/editing/extend.ts";
import { phaseFromSpec } from "../plan/editing/template.ts";
import { loadPlan } from "../plan/files/load.ts";
import type { Place } from "../plan/files/project.ts";
import { itemsOf, type Plan } from "../plan/model.ts";
import { unmatched } from "../unmatched.ts";
import { changePlan } from "./change.ts";
import { looksLikeId } from "./names.ts";
import { type PhaseInput, phasesAfter } from "./phases.ts";
import type { PlanOptions, Update } from "./report.ts";
import { targetPlace } from "./target.ts";
import type { Wording } from "./wording.ts";

export interface AddInput extends PlanOptions, PhaseInput {
  /** A phase's id or title, or a new phase as `Title: task; task`. */
  readonly to?: string;
  readonly tasks?: readonly string[];
  /** Why, for the log. */
  readonly note?: string;
}

export async function add(machine: Machine, { to, tasks = [], note, ...options }: AddInput): Promise<Update> {
  const named = to === undefined ? [] : [phaseFromSpec(to)];
  const phases = phasesAfter(
    named.map((phase) => ({ ...phase, tasks: [...phase.tasks, ...tasks.map((text) => ({ text }))] })),
    options,
  );
  if (phases.length === 0 || [to ?? "-", ...tasks].some((text) => !text.trim())) throw nothingToAdd();
  const place = await targetPlace(machine, options.plan, "write");
  const name = to === undefined ? undefined : phaseNamed(place, to);
  const editors = phases.flatMap((phase, index) =>
    name && index === 0 ? additionsTo(name, tasks, phase.checks) : addPhase(phase),
  );
  return changePlan(machine, place, editors, { names: name ? [name] : [], wording, note }).update();
}

const wording: Wording = ({ before, after, now }) => {
  const checksOf = ({ phases }: Plan) => phases.flatMap(({ checks }) => checks);
  const kept = new Set(before.phases.filter((phase, index) => phase === after.phases[index]));
  const changed = (plan: Plan) =>
    itemsOf({ ...plan, phases: plan.phases.filter((phase) => !kept.has(phase)) });
  const [items] = unmatched(changed(after), changed(before), ({ id }) => id);
  const [checks] = unmatched(checksOf(after), checksOf(before), ({ command }) => command);
  return [items.length + checks.length > 0 ? `Added ${now([...items, ...checks])}.` : "Nothing was added."];
};

/** Anything else is a new phase. */
function phaseNamed(place: Place, name: string): string | undefined {
  if (looksLikeId(name)) return name;
  const isCalled = (text: string) => text.toLowerCase() === name.trim().toLowerCase();
  const phases = loadPlan(place).phases.filter(({ id, title }) => isCalled(id) || isCalled(title));
  return phases.length > 1 ? name : phases[0]?.id;
}

function additionsTo(name: string, tasks: readonly string[], checks: readonly string[] = []): Editor[] {
  if (tasks.length + checks.length === 0) throw nothingToAdd();
  return [
    ...(tasks.length > 0 ? [extendPhase(name, tasks)] : []),
    ...(checks.length > 0 ? [setChecks(name, () => checks)] : []),
  ];
}

function nothingToAdd(): PlankeepError {
  const fix =
    'Add a task with `plankeep add 2 "task"`, or a phase with `plankeep add --phase "Title: task; task"`.';
  return new PlankeepError("usage", "There is nothing to add.", fix);
}
