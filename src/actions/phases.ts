import { PlankeepError } from "../error.ts";
import type { NewPhase } from "../plan/editing/template.ts";

export interface PhaseInput {
  /** For the phase that comes before `phases`: the one that `add` names, or the last that `new` imports. */
  readonly checks?: readonly string[];
  readonly phases?: readonly NewPhase[];
}

export function phasesAfter(
  before: readonly NewPhase[],
  { checks = [], phases = [] }: PhaseInput,
): NewPhase[] {
  const last = before.at(-1);
  if (checks.length > 0 && !last) throw usage("A check needs a phase before it.");
  const all = [
    ...before.slice(0, -1),
    ...(last ? [{ ...last, checks: [...(last.checks ?? []), ...checks] }] : []),
    ...phases,
  ];
  for (const command of [...checks, ...phases.flatMap((phase) => phase.checks ?? [])]) {
    if (!command.trim() || /[\r\n]/.test(command)) throw usage("A check is one line, and not an empty one.");
  }
  if (phases.some(({ title }) => !title.trim())) throw usage("A phase needs a title.");
  return all;
}

function usage(message: string): PlankeepError {
  return new PlankeepError("usage", message, 'Write it as --phase "Title: task; task" --check "npm test".');
}
