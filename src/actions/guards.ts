/** The reasons for which a change is refused, whichever command makes it. */
import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { commandLineFor } from "../plan/checks/command-line.ts";
import type { PhaseCheck } from "../plan/checks/standing.ts";
import type { Verdict, VerdictOf } from "../plan/checks/verdict.ts";
import type { Place } from "../plan/files/project.ts";
import type { Phase, Plan, Task } from "../plan/model.ts";
import { withoutSecrets } from "../secrets.ts";
import { numberOf } from "./names.ts";
import { notePositions, shiftedItems } from "./positions.ts";
import { shownTo } from "./shown.ts";
import { shownNames } from "./wording.ts";

const LISTED = 40;

const OBJECTIONS: Record<Exclude<Verdict, "passed">, string> = {
  "not run": "its check has not been run",
  failed: "its check failed",
  stale: "the project's files have changed since its check passed",
};

/** Refuses once, and shows the new ids. */
export function refuseIfShifted(machine: Machine, place: Place, plan: Plan, names: readonly string[]): void {
  const shifted = shiftedItems(machine, place, plan, names);
  const siblingsOf = (item: Phase | Task) =>
    "tasks" in item ? plan.phases : (plan.phases.find(({ tasks }) => tasks.includes(item))?.tasks ?? []);
  const siblings = [...new Set(shifted.flatMap<Phase | Task>(siblingsOf))];
  // A refusal that cannot be remembered would be repeated for ever.
  if (shifted.length === 0 || !notePositions(machine, place, plan, siblings, true)) return;
  const name = shownNames(plan, shownTo(machine, place, plan).plan);
  const start = Math.max(0, siblings.indexOf(shifted[0] as Task) - LISTED / 2);
  const lines = siblings.slice(start, start + LISTED).map((item) => `\n  ${name([item])}`);
  throw new PlankeepError(
    "shifted",
    `Lines have moved since you last saw the plan, and ${shifted.map(numberOf).join(", ")} now means other work:${lines.join("")}`,
    "Nothing was changed. Run it again with these ids, or with a piece of the text.",
  );
}

export function refuseIfUnverified(
  machine: Machine,
  place: Place,
  plan: Plan,
  owed: readonly PhaseCheck[],
  verdictOf: VerdictOf,
): void {
  for (const { phase, check } of owed) {
    const verdict = verdictOf(check);
    if (verdict === "passed") continue;
    const fix = shownTo(machine, place, plan).view.holds("check", check.command)
      ? "Run it with `plankeep verify -- <command>`. `plankeep resume` shows the command."
      : `Run: plankeep verify -- ${commandLineFor(withoutSecrets(check.command))}`;
    throw new PlankeepError(
      "unverified",
      `Phase ${numberOf(phase)} is not done: ${OBJECTIONS[verdict]}.`,
      fix,
    );
  }
}
