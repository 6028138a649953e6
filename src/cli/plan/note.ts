import { targetPlace } from "../../actions/target.ts";
import { PlankeepError } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import { oneLine } from "../../markdown/inline.ts";
import { FINDINGS_FILE, PLAN_FILE, PROGRESS_FILE } from "../../plan/files/project.ts";
import { appendToJournal } from "../../plan/journal/write.ts";
import { print, printJson } from "../output.ts";
import type { PlanOptions } from "./index.ts";

const FILES = {
  finding: FINDINGS_FILE,
  decision: PLAN_FILE,
  error: PLAN_FILE,
  progress: PROGRESS_FILE,
} as const;

export async function run(
  machine: Machine,
  kind: string,
  text: string,
  options: PlanOptions & { source?: string },
): Promise<void> {
  const usage = (message: string) =>
    new PlankeepError(
      "usage",
      message,
      'Write it as `plankeep note finding|decision|error|progress "<text>"`.',
    );
  if (!Object.hasOwn(FILES, kind)) throw usage(`${JSON.stringify(kind)} is not a kind of note.`);
  if (!oneLine(text)) throw usage("The note is empty.");
  const file = FILES[kind as keyof typeof FILES];
  const place = await targetPlace(machine, options.plan, "write");
  if (file === PLAN_FILE) {
    const [{ addNote }, { editPlan }] = await Promise.all([
      import("../../plan/editing/extend.ts"),
      import("../../plan/files/update.ts"),
    ]);
    editPlan(place, [
      addNote(
        kind === "decision" ? "decisions" : "errors",
        options.source ? `${text} (source: ${options.source})` : text,
      ),
    ]);
  } else appendToJournal(place, file, machine.now(), text, options.source);
  if (options.json) printJson({ kind, file });
  else print(`Saved the ${kind} in ${file}.`);
}
