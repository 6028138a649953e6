/** Writes results beside their checks. */
import { replace } from "../../markdown/splice.ts";
import { type Editor, sameText } from "../editing/edit.ts";
import type { Check, CheckResult, Phase } from "../model.ts";
import type { VerdictOf } from "./verdict.ts";

/** Stores a new result for each check that `resultOf` gives one. */
export function recordResults(resultOf: (check: Check, phase: Phase) => CheckResult | undefined): Editor {
  return (plan, outline) => ({
    splices: plan.phases.flatMap((phase, phaseAt) =>
      phase.checks.flatMap((check, checkAt) => {
        const result = resultOf(check, phase);
        const line = outline.phases[phaseAt]?.checks[checkAt];
        return result && line ? replace(line.resultSpan, textOf(result)) : [];
      }),
    ),
    took: (after) => sameText(plan, after),
  });
}

/** Ends every edit. It notes the fresh passes of complete phases, and takes that note back from any other phase. */
export function settleChecks(verdictOf: VerdictOf): Editor {
  return recordResults((check, { status }) => {
    const { result } = check;
    if (!result?.passed) return undefined;
    if (status !== "complete")
      return result.closed || result.files !== undefined ? { ...result, closed: false } : undefined;
    return !result.closed && verdictOf(check) === "passed" ? { ...result, closed: true } : undefined;
  });
}

function textOf({ passed, at, fingerprint, closed }: CheckResult): string {
  const parts = [
    `${passed ? "passed" : "failed"} ${at}`,
    fingerprint && `#${fingerprint}`,
    closed && "closed",
  ];
  return ` (${parts.filter(Boolean).join(", ")})`;
}
