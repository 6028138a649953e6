import { PlankeepError } from "../../error.ts";
import { applyEdits, type Edited, type Editor } from "../editing/edit.ts";
import { openJournal } from "../journal/write.ts";
import { PLAN_FILE, type Place, PROGRESS_FILE } from "./project.ts";
import { rewriteFile, writableFile } from "./save.ts";

/** Edits a plan's file. Writers take turns, and a reader sees the old text or the new, never a mixture. */
export function editPlan(place: Place, editors: readonly Editor[]): Edited {
  return rewriteFile(writableFile(place, PLAN_FILE), (bytes) => {
    if (bytes) return applyEdits(bytes, editors);
    throw new PlankeepError(
      "no-plan",
      "The plan was moved or deleted a moment ago.",
      "`plankeep list` shows where the plans are.",
    );
  });
}

/** Edits a plan and logs what `describe` says of the edit in `progress.md`. */
export function updatePlan(
  place: Place,
  now: number,
  editors: readonly Editor[],
  describe: (edited: Edited) => string,
): Edited {
  // The log is opened first, so that one that cannot be written stops the whole update.
  const log = openJournal(place, PROGRESS_FILE);
  try {
    const edited = editPlan(place, editors);
    try {
      log.append(now, describe(edited));
    } catch (error) {
      if (!(error instanceof PlankeepError)) throw error;
      throw new PlankeepError(
        error.code,
        `The plan was updated, but not its log. ${error.message}`,
        error.fix,
        { cause: error },
      );
    }
    return edited;
  } finally {
    log.close();
  }
}
