import { cellPath, type Experiment, readRecord } from "../experiment.ts";
import { GRADES_FILE, type Judged, type Result } from "../results.ts";
import type { Usage } from "../runners/runner.ts";
import { readPairs } from "./compare.ts";
import { readExplanation } from "./explain.ts";

/** What each stored answer took. */
export function judgesUsage(experiment: Experiment, results: readonly Result[]): Usage[] {
  return [
    ...results.map((result) => readRecord<Judged<unknown>>(cellPath(experiment, result, GRADES_FILE))),
    ...readPairs(experiment, results).flatMap((pair) => [
      ...pair.showings.map(({ judged }) => judged),
      readExplanation(experiment, pair),
    ]),
  ].flatMap((judged) => judged?.usage ?? []);
}
