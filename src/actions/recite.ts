import { errorCode } from "../error.ts";
import type { Machine } from "../machine.ts";
import { findProject, livePlaces } from "../plan/files/project.ts";
import { isFinished } from "../plan/model.ts";
import { briefNow } from "../recite/brief.ts";
import { digest } from "../recite/digest.ts";
import { undecidedPlans } from "../recite/reminders.ts";
import { selectionFor } from "../recite/selection.ts";
import { say } from "../trust/door.ts";
import { readWords } from "../trust/words.ts";
import type { PlanOptions } from "./report.ts";
import { isKnownFinished, targetPlace } from "./target.ts";

export interface ReciteInput extends PlanOptions {
  /** What is told after compaction, in place of the digest. */
  readonly brief?: boolean;
}

/** What a hook would say. Unlike a hook, this writes nothing. */
export async function recite(machine: Machine, input: ReciteInput): Promise<{ text: string }> {
  if (machine.env.PLANNING_DISABLED === "1") return { text: "" };
  const command = say`plankeep`;
  const place = await targetPlace(machine, input.plan, "read").catch((error) => {
    if (errorCode(error) !== "no-plan" && errorCode(error) !== "ambiguous-plan") throw error;
  });
  if (!place) {
    const unfinished = livePlaces(findProject(machine.cwd, machine.env)).filter(
      (each) => !isKnownFinished(machine, each),
    );
    return { text: unfinished.length > 0 ? undecidedPlans(unfinished.length, command) : "" };
  }
  if (input.brief) return { text: briefNow(machine, place) ?? "" };
  const selection = selectionFor(machine, place);
  const [request] = readWords(machine, place);
  return {
    text: isFinished(selection.plan) ? "" : digest(selection, { command, withPointer: true, request }),
  };
}
