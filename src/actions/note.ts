import { basename } from "node:path";
import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { oneLine } from "../markdown/inline.ts";
import { dateOf } from "../plan/files/create.ts";
import { recordStep } from "../plan/files/history.ts";
import { loadPlan } from "../plan/files/load.ts";
import { FINDINGS_FILE, type Place, PROGRESS_FILE } from "../plan/files/project.ts";
import { readPlanText } from "../plan/files/read.ts";
import type { JournalFile } from "../plan/journal/read.ts";
import { journalLine } from "../plan/journal/write.ts";
import type { NoteKind, Plan } from "../plan/model.ts";
import { unmatched } from "../unmatched.ts";
import type { PlanOptions } from "./report.ts";
import { targetPlace } from "./target.ts";
import { appendToJournal, appendToLog } from "./write.ts";

const JOURNALS = { finding: FINDINGS_FILE, progress: PROGRESS_FILE } as const;
const SECTIONS = { rule: "rules", decision: "decisions", error: "errors" } as const;

export interface NoteInput extends PlanOptions {
  readonly kind: keyof typeof JOURNALS | keyof typeof SECTIONS;
  readonly text: string;
  /** Where it came from. */
  readonly source?: string;
}

export interface Saved {
  readonly kind: NoteInput["kind"];
  /** The name of the file that it went to. */
  readonly file: string;
  /** That of a rule, a decision or an error. */
  readonly id?: string;
}

export async function note(machine: Machine, input: NoteInput): Promise<Saved> {
  const { kind } = input;
  if (!Object.hasOwn({ ...JOURNALS, ...SECTIONS }, kind))
    throw usage(`${JSON.stringify(kind)} is not a kind of note.`);
  if (!oneLine(input.text)) throw usage("The note is empty.");
  const place = await targetPlace(machine, input.plan, "write");
  if (kind === "finding" || kind === "progress") return noteInJournal(machine, place, JOURNALS[kind], input);
  return noteInPlan(machine, place, SECTIONS[kind], input);
}

async function noteInJournal(
  machine: Machine,
  place: Place,
  journal: JournalFile,
  { kind, text, source }: NoteInput,
): Promise<Saved> {
  // Only a plan that may have conflict markers is worth parsing here.
  if (/^<{7}/m.test(readPlanText(place)))
    (await import("../plan/editing/edit.ts")).refuseConflict(loadPlan(place));
  const line =
    journal === PROGRESS_FILE
      ? appendToLog(machine, place, text, { source })
      : journalLine(machine.now(), text, source);
  if (journal === FINDINGS_FILE) appendToJournal(machine, place, journal, line);
  recordStep(place, { journal, line });
  return { kind, file: journal };
}

async function noteInPlan(
  machine: Machine,
  place: Place,
  section: NoteKind,
  { kind, text, source }: NoteInput,
): Promise<Saved> {
  const [{ addNote }, { changePlan }] = await Promise.all([
    import("../plan/editing/notes.ts"),
    import("./change.ts"),
  ]);
  const file = place.sideFile ?? place.file;
  const date = kind === "decision" ? dateOf(machine.now()) : undefined;
  const editor = addNote(section, source ? `${text} (source: ${source})` : text, date);
  const newIn = (before: Plan, after: Plan) =>
    unmatched(after[section], before[section], (each) => each.text)[0];
  const { before, after } = changePlan(machine, place, [editor], {
    file,
    wording: ({ before, after, now }) => [`Noted ${now(newIn(before, after))}.`],
  });
  return { kind, file: basename(file), id: newIn(before, after)[0]?.id };
}

function usage(message: string): PlankeepError {
  return new PlankeepError(
    "usage",
    message,
    'Write it as `plankeep note finding|rule|decision|error|progress "<text>"`.',
  );
}
