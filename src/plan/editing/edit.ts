/** An edit is a list of splices, and a test that the result reads as it was meant. */
import { PlankeepError } from "../../error.ts";
import { decodeText, extentOf, refuseInvalidText, type Splice, spliceBytes } from "../../markdown/splice.ts";
import {
  describeDoubt,
  itemsOf,
  type Note,
  notesOf,
  type Phase,
  type Plan,
  type Task,
  textOf,
} from "../model.ts";
import { type Outline, type ReadOptions, readOutline } from "../reading/outline.ts";
import { planOf } from "../reading/parse.ts";
import { keepingMarks } from "./held-marks.ts";
import { summarySplices } from "./summary.ts";

export interface Edit {
  readonly splices: readonly Splice[];
  readonly took: (after: Plan) => boolean;
}

export interface EditOptions extends ReadOptions {
  /** Ids that the plan once had, which are never given out again. A counter in the file would conflict in every merge. */
  readonly usedIds?: () => Iterable<string>;
}

export interface Editable extends Outline {
  /** Every id that is or was in use. */
  readonly takenIds: () => string[];
}

export type Editor = (plan: Plan, outline: Editable) => Edit;

export interface Edited {
  readonly bytes: Buffer;
  readonly before: Plan;
  readonly after: Plan;
}

export type Named = Phase | Task | Note;

/** Applies edits in turn to a file's bytes. All are refused unless each result reads back as it was meant. */
export function applyEdits(original: Buffer, editors: readonly Editor[], options: EditOptions = {}): Edited {
  const source = decodeText(original);
  refuseInvalidText(original, source);
  let bytes = original;
  let outline = readOutline(source, options);
  const before = planOf(outline);
  refuseConflict(before);
  let after = before;
  const takenIds = () => [
    ...[...namedIn(before), ...namedIn(after)].map(({ id }) => id),
    ...(options.usedIds?.() ?? []),
  ];
  const keepSummary: Editor = (plan) => ({
    splices: summarySplices(outline, before, plan),
    took: () => true,
  });

  for (const editor of [...editors, keepSummary]) {
    const { splices, took } = editor(after, { ...outline, takenIds });
    if (splices.length > 0) {
      const made = keepingMarks(outline, splices);
      bytes = spliceBytes(bytes, outline.source, made);
      const earlier = outline;
      outline = readOutline(decodeText(bytes), options, { earlier, ...extentOf(made) });
      after = planOf(outline, earlier);
    }
    if (!took(after)) throw wouldNotReadBack(before);
  }
  return { bytes, before, after };
}

/** Whether two plans have the same goal, phases and tasks, whatever their statuses. */
export function sameText(a: Plan, b: Plan): boolean {
  const isSame = (item: Phase | Task, other?: Phase | Task) =>
    item.id === other?.id && textOf(item) === textOf(other);
  const isSamePhase = (phase: Phase, other?: Phase) =>
    phase === other ||
    (isSame(phase, other) &&
      phase.tasks.length === other?.tasks.length &&
      phase.tasks.every((task, at) => isSame(task, other.tasks[at])));
  return (
    a.goal === b.goal &&
    a.phases.length === b.phases.length &&
    a.phases.every((phase, at) => isSamePhase(phase, b.phases[at]))
  );
}

export function namedIn(plan: Plan): Named[] {
  return (itemsOf(plan) as Named[]).concat(notesOf(plan));
}

export function cannotEdit(message: string, fix = "Edit the plan file directly."): PlankeepError {
  return new PlankeepError("cannot-edit", message, fix);
}

/** Goes by text, since positions shift. Of several with one text, those whose id is gone come first. */
export function onlyIn(plan: Plan, other: Plan): Named[] {
  const keyOf = (each: Named) => `${"tasks" in each} ${"status" in each} ${textOf(each)}`;
  const spare = new Map<string, number>();
  for (const each of namedIn(plan)) spare.set(keyOf(each), (spare.get(keyOf(each)) ?? 0) + 1);
  for (const each of namedIn(other)) spare.set(keyOf(each), (spare.get(keyOf(each)) ?? 0) - 1);
  const kept = new Set(namedIn(other).map((each) => `${each.id} ${keyOf(each)}`));
  return namedIn(plan).filter((each) => {
    const count = spare.get(keyOf(each)) ?? 0;
    return count > 0 && !kept.has(`${each.id} ${keyOf(each)}`) && spare.set(keyOf(each), count - 1);
  });
}

export function refuseConflict({ doubts }: Plan): void {
  const conflict = doubts.find(({ kind }) => kind === "conflict");
  if (!conflict) return;
  const message = `In the plan, ${describeDoubt(conflict)}, so nothing was changed.`;
  throw new PlankeepError("conflict", message, "Resolve the conflict, then try again.");
}

function wouldNotReadBack({ doubts }: Plan): PlankeepError {
  const cause = doubts.find(({ kind }) => kind.startsWith("unclosed"));
  return cannotEdit(
    "In this plan's layout the change would not read back as it was meant, so nothing was changed.",
    cause && `Mend the plan file: ${describeDoubt(cause)}.`,
  );
}
