import type { Env } from "../../machine.ts";
import type { Place } from "../files/project.ts";
import type { Check } from "../model.ts";
import { verdictOf } from "./check.ts";
import { type Listing, projectFiles } from "./project-files.ts";

export type Verdict = "passed" | "not run" | "failed" | "stale";

/** How checks stand on the project's present content, which is read at most once, and only for a recorded pass. */
export function verdictsIn({ root }: Place, env: Env): (check: Check) => Verdict {
  let listing: Listing | undefined;
  return (check) => {
    const verdict = verdictOf(check, () => (listing ??= projectFiles(root, env)));
    return verdict === "outdated" ? "stale" : verdict;
  };
}
