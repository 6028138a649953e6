import type { Env } from "../machine.ts";
import { type VerdictOf, verdictsIn } from "../plan/checks/verdict.ts";
import type { Place } from "../plan/files/project.ts";

/** A look at the project's content serves for this many times as long as it took, which bounds the board's load. */
const REST_FACTOR = 10;

/** Verdicts that follow the project's content for as long as they are asked for. */
export function liveVerdicts(place: Place, env: Env): VerdictOf {
  let verdictOf = verdictsIn(place, env);
  let goodUntil = 0;
  return (check) => {
    const start = performance.now();
    if (start > goodUntil) verdictOf = verdictsIn(place, env);
    const verdict = verdictOf(check);
    goodUntil = Math.max(goodUntil, start + (performance.now() - start) * REST_FACTOR);
    return verdict;
  };
}
