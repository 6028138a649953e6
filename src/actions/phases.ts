import { PlankeepError } from "../error.ts";
import { type NewPhase, phaseFromSpec } from "../plan/editing/template.ts";

export interface PhaseOption {
  readonly name: "phase" | "check";
  readonly value: string;
}

export interface PhaseOptions {
  /** `--phase` and `--check`, in the order given. */
  readonly phases?: readonly PhaseOption[];
}

/** The phases given as options. They follow `before`, whose last phase takes a `--check` that comes first. */
export function phasesFrom(options: PhaseOptions, before: readonly NewPhase[] = []): NewPhase[] {
  const phases = [...before];
  for (const { name, value } of options.phases ?? []) {
    const last = phases.at(-1);
    if (!value.trim()) throw usage(`--${name} is empty.`);
    if (name === "phase") phases.push(phaseFromSpec(value));
    else if (!last) throw usage("A --check needs a phase before it.");
    else if (/[\r\n]/.test(value.trim())) throw usage("A check is one line.");
    else phases[phases.length - 1] = { ...last, checks: [...(last.checks ?? []), value.trim()] };
  }
  return phases;
}

function usage(message: string): PlankeepError {
  return new PlankeepError("usage", message, 'Write it as --phase "Title: task; task" --check "npm test".');
}
