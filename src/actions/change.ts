import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { settleChecks } from "../plan/checks/record.ts";
import { verdictsIn } from "../plan/checks/verdict.ts";
import { applyEdits, type Edited, type Editor } from "../plan/editing/edit.ts";
import { type Place, PROGRESS_FILE } from "../plan/files/project.ts";
import { pathToWrite } from "../plan/files/save.ts";
import { refuseUnlessAppendable } from "../plan/journal/write.ts";
import { appendToLog, writePlanFile } from "./write.ts";

/** Edits a plan's file. Writers take turns, and a reader sees the old text or the new, never a mixture. */
export function editPlanFile(machine: Machine, place: Place, editors: readonly Editor[]): Edited {
  return writePlanFile(machine, place, place.file, (bytes) => {
    if (bytes) return applyEdits(bytes, editors);
    throw new PlankeepError(
      "no-plan",
      "The plan was moved or deleted a moment ago.",
      "`plankeep list` shows where the plans are.",
    );
  });
}

/** Edits a plan and logs what `describe` says of the edit in `progress.md`. */
export function changePlan(
  machine: Machine,
  place: Place,
  editors: readonly Editor[],
  describe: (edited: Edited) => string,
): Edited {
  refuseUnlessAppendable(pathToWrite(place, PROGRESS_FILE));
  const edited = editPlanFile(machine, place, [...editors, settleChecks(verdictsIn(place, machine.env))]);
  try {
    appendToLog(machine, place, describe(edited));
  } catch (error) {
    if (!(error instanceof PlankeepError)) throw error;
    const message = `The plan was updated, but not its log. ${error.message}`;
    throw new PlankeepError(error.code, message, error.fix, { cause: error });
  }
  return edited;
}
