/** A pass belongs to its command and to the project's content. No clock has a say. */
import { bestEffort } from "../../error.ts";
import { keyOf } from "../../key.ts";
import type { Env } from "../../machine.ts";
import type { Place } from "../files/project.ts";
import type { Check, Phase } from "../model.ts";
import { contentOf, hashOfContent } from "./content.ts";

export type Verdict = "passed" | "not run" | "failed" | "stale";
export type VerdictOf = (check: Check) => Verdict;

/** How checks stand on the project's present content, which is read at most once, and only for a recorded pass. */
export function verdictsIn(place: Place, env: Env): VerdictOf {
  let content: string | undefined;
  // A project that cannot be read keeps no pass fresh, and `verify` then names the cause.
  const present = () => (content ??= bestEffort(() => hashOfContent(contentOf(place, env))) ?? "unread");
  return (check) => {
    const { command, result } = check;
    if (!result || isReworded(check)) return "not run";
    if (!result.passed) return "failed";
    return result.fingerprint && result.fingerprint === fingerprintOf(command, present())
      ? "passed"
      : "stale";
  };
}

/** Later work takes nothing from a pass that was fresh when its phase closed. */
export function verdictInPhase(check: Check, { status }: Phase, verdictOf: VerdictOf): Verdict {
  return status === "complete" && wasProven(check) ? "passed" : verdictOf(check);
}

/** The checks that a phase marked complete still owes. */
export function unprovenChecks(phase: Phase, verdictOf: VerdictOf): Check[] {
  if (phase.status !== "complete") return [];
  return phase.checks.filter((check) => verdictInPhase(check, phase, verdictOf) !== "passed");
}

/** Whether a verdict on one of its checks can change while the plan does not. */
export function mayGoStale({ checks, status }: Phase): boolean {
  return checks.some((check) => check.result?.passed && !(status === "complete" && wasProven(check)));
}

export function isUnverified(phase: Phase, verdictOf: VerdictOf): boolean {
  return unprovenChecks(phase, verdictOf).length > 0;
}

/** The command has a part of its own, so that a reworded check shows without a look at the project. */
export function fingerprintOf(command: string, contentHash: string): string {
  return `${keyOf(command).slice(-6)}-${contentHash.slice(0, 12)}`;
}

function isReworded({ command, result }: Check): boolean {
  return result?.fingerprint !== undefined && !result.fingerprint.startsWith(fingerprintOf(command, ""));
}

/** 0.1.0 kept a count of files and no fingerprint, and the phases that it closed stay closed. */
function wasProven(check: Check): boolean {
  const { passed, closed, files } = check.result ?? {};
  return passed === true && (closed === true || files !== undefined) && !isReworded(check);
}
