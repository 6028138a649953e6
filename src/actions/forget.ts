import type { Machine } from "../machine.ts";
import { forgetWords } from "../trust/words.ts";
import type { PlanOptions } from "./report.ts";
import { targetPlace } from "./target.ts";

/** Erases the user's words: all of them, or those that came back with one plan. */
export async function forget(machine: Machine, { plan }: PlanOptions): Promise<{ summary: string }> {
  forgetWords(machine, plan === undefined ? undefined : await targetPlace(machine, plan, "read"));
  return {
    summary:
      plan === undefined
        ? "Erased every prompt that plankeep had kept."
        : "Erased the prompts that were kept with that plan.",
  };
}
