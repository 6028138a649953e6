import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { oneLine } from "../markdown/inline.ts";
import { FINDINGS_FILE, PLAN_FILE, PROGRESS_FILE } from "../plan/files/project.ts";
import { journalLine } from "../plan/journal/write.ts";
import type { PlanOptions } from "./report.ts";
import { targetPlace } from "./target.ts";
import { appendToJournal } from "./write.ts";

const FILES = {
  finding: FINDINGS_FILE,
  decision: PLAN_FILE,
  error: PLAN_FILE,
  progress: PROGRESS_FILE,
} as const;

export interface NoteInput extends PlanOptions {
  readonly kind: keyof typeof FILES;
  readonly text: string;
  /** Where it came from. */
  readonly source?: string;
}

export async function note(machine: Machine, options: NoteInput) {
  const { kind, text } = options;
  const usage = (message: string) =>
    new PlankeepError(
      "usage",
      message,
      'Write it as `plankeep note finding|decision|error|progress "<text>"`.',
    );
  if (!Object.hasOwn(FILES, kind)) throw usage(`${JSON.stringify(kind)} is not a kind of note.`);
  if (!oneLine(text)) throw usage("The note is empty.");
  const file = FILES[kind];
  const place = await targetPlace(machine, options.plan, "write");
  if (file === PLAN_FILE) {
    const [{ addNote }, { editPlanFile }] = await Promise.all([
      import("../plan/editing/extend.ts"),
      import("./change.ts"),
    ]);
    editPlanFile(machine, place, [
      addNote(
        kind === "decision" ? "decisions" : "errors",
        options.source ? `${text} (source: ${options.source})` : text,
      ),
    ]);
  } else appendToJournal(machine, place, file, journalLine(machine.now(), text, options.source));
  return { kind, file };
}
