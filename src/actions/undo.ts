import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { decodeText } from "../markdown/splice.ts";
import { type Append, lastStep, type Rewrite, revert } from "../plan/files/history.ts";
import { loadPlan, readOptionsOf } from "../plan/files/load.ts";
import { FINDINGS_FILE, type Place, PROGRESS_FILE } from "../plan/files/project.ts";
import { pathToWrite } from "../plan/files/save.ts";
import { removeLine } from "../plan/journal/write.ts";
import { parsePlan } from "../plan/reading/parse.ts";
import { rewritePlan } from "./change.ts";
import { type PlanOptions, type Update, updateOf } from "./report.ts";
import { targetPlace } from "./target.ts";
import { differences, type Wording } from "./wording.ts";
import { appendToLog } from "./write.ts";

/** Takes back the latest change that a command made to a plan's text. The log keeps both. */
export async function undo(machine: Machine, { plan }: PlanOptions): Promise<Update> {
  const place = await targetPlace(machine, plan, "write");
  const last = lastStep(place);
  if (!last)
    throw new PlankeepError(
      "nothing-to-undo",
      "There is no change to undo.",
      "To put a plan away, run `plankeep archive`.",
    );
  const { step, drop } = last;
  return "journal" in step ? undoAppend(machine, place, step, drop) : undoRewrite(machine, place, step, drop);
}

function undoRewrite(machine: Machine, place: Place, step: Rewrite, drop: () => void): Update {
  const file = (step.isSideFile && place.sideFile) || place.file;
  const read = (bytes: Buffer) =>
    parsePlan(decodeText(bytes), file === place.file ? readOptionsOf(place) : {});
  const edit = (found: Buffer) => {
    const bytes = revert(found, step) ?? refuse("The plan");
    return { bytes, before: read(found), after: read(bytes) };
  };
  const wording: Wording = (told) => ["Undid the last change.", ...differences(told)];
  return rewritePlan(machine, place, edit, { wording, file }, drop).update();
}

function undoAppend(machine: Machine, place: Place, { journal, line }: Append, drop: () => void): Update {
  // The name comes from a file, so it is chosen here and not taken from there.
  const name = journal === FINDINGS_FILE ? FINDINGS_FILE : PROGRESS_FILE;
  if (!removeLine(pathToWrite(place, name), line)) refuse(name);
  drop();
  // A finding may be outside content, which belongs nowhere else.
  const summary = `Undid the last change. Removed the note of ${line.split(" ")[1]?.replace(/[^\dTZ:-]/g, "")} from ${name}.`;
  appendToLog(machine, place, summary);
  return updateOf(machine, place, loadPlan(place), () => summary);
}

function refuse(what: string): never {
  throw new PlankeepError(
    "changed-since",
    `${what} has been edited since the last command changed it, so nothing was undone.`,
    "`plankeep log` shows what the command did. Take it back with another command, or by hand.",
  );
}
