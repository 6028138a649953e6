/** What every change of a plan goes through: the guards, the write, the step for `undo`, the log and the echo. */
import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { settleChecks } from "../plan/checks/record.ts";
import { closedChecks, droppedChecks } from "../plan/checks/standing.ts";
import { type VerdictOf, verdictsIn } from "../plan/checks/verdict.ts";
import { applyEdits, type Edited, type Editor } from "../plan/editing/edit.ts";
import { recordRewrite } from "../plan/files/history.ts";
import { readOptionsOf, wholePlan } from "../plan/files/load.ts";
import { type Place, PROGRESS_FILE } from "../plan/files/project.ts";
import { pathToWrite } from "../plan/files/save.ts";
import { loggedIds } from "../plan/journal/origin.ts";
import { refuseUnlessAppendable } from "../plan/journal/write.ts";
import { EMPTY_PLAN, type Plan } from "../plan/model.ts";
import { refuseIfShifted, refuseIfUnverified } from "./guards.ts";
import { type Update, updateOf } from "./report.ts";
import { shownTo } from "./shown.ts";
import { type Namer, sentences, shownNames, type Told, type Wording, wholeNames } from "./wording.ts";
import { appendToLog, writePlanFile } from "./write.ts";

export interface Change {
  readonly wording: Wording;
  /** What the caller named, which must still mean what it did when the caller last saw the plan. */
  readonly names?: readonly string[];
  /** The caller's own words, for the log. */
  readonly note?: string;
  /** By default the plan file. Another tool's plan has its notes in the side file. */
  readonly file?: string;
  readonly verdictOf?: VerdictOf;
}

export interface Changed extends Edited {
  /** What a command returns. */
  update(): Update;
}

const SIDE_FILE_HEAD = Buffer.from("# Notes\n");

export function changePlan(
  machine: Machine,
  place: Place,
  editors: readonly Editor[],
  change: Change,
): Changed {
  const { file = place.file, verdictOf = verdictsIn(place, machine.env) } = change;
  const options = { ...(file === place.file && readOptionsOf(place)), usedIds: () => loggedIds(place) };
  const edit = (bytes: Buffer) => applyEdits(bytes, [...editors, settleChecks(verdictOf)], options);
  return rewritePlan(machine, place, edit, { ...change, verdictOf }, (old, saved) =>
    recordRewrite(place, file, old, saved),
  );
}

/** For a change that is not made of editors. `saved` is told of the file's bytes before and after. */
export function rewritePlan(
  machine: Machine,
  place: Place,
  edit: (bytes: Buffer) => Edited,
  change: Change,
  saved: (old: Buffer, bytes: Buffer) => void,
): Changed {
  const { file = place.file, verdictOf = verdictsIn(place, machine.env) } = change;
  const wording: Wording = (told) => [...change.wording(told), ...droppedWording(told)];
  // A log that cannot be written stops the whole change.
  refuseUnlessAppendable(pathToWrite(place, PROGRESS_FILE));

  const written = writePlanFile(machine, place, file, (found) => {
    const old = found ?? (file === place.file ? planIsGone() : SIDE_FILE_HEAD);
    const edited = edit(old);
    const [before, after] = wholePlan(place, file, [edited.before, edited.after]) as [Plan, Plan];
    refuseIfShifted(machine, place, before, change.names ?? []);
    refuseIfUnverified(machine, place, before, closedChecks(before, after), verdictOf);
    let quotesOld = false;
    const was: Namer = (parts) => {
      quotesOld = true;
      return wholeNames(parts);
    };
    const logged = sentences([...wording({ before, after, was, now: wholeNames }), change.note]);
    // Whether old text is held can be told only while the file still has it.
    const shownBefore = quotesOld ? shownTo(machine, place, before) : undefined;
    return { bytes: edited.bytes, edited: { ...edited, before, after }, old, logged, shownBefore };
  });
  const { bytes, edited, old, logged, shownBefore } = written;
  const { before, after } = edited;
  saved(old, bytes);

  const shown = shownTo(machine, place, after);
  const held = [...shown.view.held, ...(shownBefore?.view.held ?? [])];
  const quotesHeld = held.some(({ text }) => logged.includes(text));
  const isSame = bytes.equals(old);
  if (!isSame || change.note) logAfterChange(machine, place, logged, quotesHeld);

  const [was, now] = [shownNames(before, shownBefore?.plan ?? EMPTY_PLAN), shownNames(after, shown.plan)];
  const echo = () =>
    sentences([...wording({ before, after, was, now }), isSame && "The plan was so already."]);
  return { ...edited, bytes, update: () => updateOf(machine, place, after, echo, { shown, verdictOf }) };
}

function droppedWording({ before, after, was }: Told): string[] {
  return droppedChecks(before, after).map(
    ({ phase, check }) => `That drops ${was([check])} of ${was([phase])}.`,
  );
}

function logAfterChange(machine: Machine, place: Place, text: string, quotesHeld: boolean): void {
  try {
    appendToLog(machine, place, text, { quotesHeld });
  } catch (error) {
    if (!(error instanceof PlankeepError)) throw error;
    const message = `The plan was updated, but not its log. ${error.message}`;
    throw new PlankeepError(error.code, message, error.fix, { cause: error });
  }
}

function planIsGone(): never {
  const fix = "`plankeep list` shows where the plans are.";
  throw new PlankeepError("no-plan", "The plan was moved or deleted a moment ago.", fix);
}
