/** What every change of a plan goes through: the guards, the write, the step for `undo`, the log and the echo. */
import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { commandLineFor } from "../plan/checks/command-line.ts";
import { settleChecks } from "../plan/checks/record.ts";
import { closedChecks, droppedChecks } from "../plan/checks/standing.ts";
import { type Verdict, type VerdictOf, verdictsIn } from "../plan/checks/verdict.ts";
import { applyEdits, type Edited, type Editor } from "../plan/editing/edit.ts";
import { recordRewrite } from "../plan/files/history.ts";
import { wholePlan } from "../plan/files/load.ts";
import { type Place, PROGRESS_FILE } from "../plan/files/project.ts";
import { pathToWrite } from "../plan/files/save.ts";
import { refuseUnlessAppendable } from "../plan/journal/write.ts";
import { EMPTY_PLAN, type Plan } from "../plan/model.ts";
import { withoutSecrets } from "../secrets.ts";
import { type Update, updateOf } from "./report.ts";
import { HELD, type Shown, shownTo } from "./shown.ts";
import { type Namer, sentences, shownNames, type Told, type Wording, wholeNames } from "./wording.ts";
import { appendToLog, writePlanFile } from "./write.ts";

export interface Change {
  readonly wording: Wording;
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

const OBJECTIONS: Record<Exclude<Verdict, "passed">, string> = {
  "not run": "its check has not been run",
  failed: "its check failed",
  stale: "the project's files have changed since its check passed",
};

export function changePlan(
  machine: Machine,
  place: Place,
  editors: readonly Editor[],
  change: Change,
): Changed {
  const { file = place.file, verdictOf = verdictsIn(place, machine.env) } = change;
  const edit = (bytes: Buffer) => applyEdits(bytes, [...editors, settleChecks(verdictOf)]);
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

  const { old, logged, shownBefore, ...edited } = writePlanFile(machine, place, file, (found) => {
    const old = found ?? (file === place.file ? planIsGone() : SIDE_FILE_HEAD);
    const edited = edit(old);
    const [before, after] = wholePlan(place, file, [edited.before, edited.after]) as [Plan, Plan];
    refuseUnverified(before, after, verdictOf, () => shownTo(machine, place, before).plan);
    // Whether old text is held can be told only while the file still has it.
    let shownBefore: Shown | undefined;
    const was: Namer = (parts) => {
      shownBefore ??= shownTo(machine, place, before);
      return wholeNames(parts);
    };
    const logged = sentences([...wording({ before, after, was, now: wholeNames }), change.note]);
    return { ...edited, before, after, old, logged, shownBefore };
  });
  saved(old, edited.bytes);

  const { before, after } = edited;
  const shown = shownTo(machine, place, after);
  const held = [...shown.view.held, ...(shownBefore?.view.held ?? [])];
  logAfterChange(
    machine,
    place,
    logged,
    held.some(({ text }) => logged.includes(text)),
  );
  const [was, now] = [shownNames(before, shownBefore?.plan ?? EMPTY_PLAN), shownNames(after, shown.plan)];
  const echo = () => sentences(wording({ before, after, was, now }));
  return { ...edited, update: () => updateOf(machine, place, after, echo, { shown, verdictOf }) };
}

function droppedWording({ before, after, was }: Told): string[] {
  return droppedChecks(before, after).map(
    ({ phase, check }) => `That drops ${was([check])} of ${was([phase])}.`,
  );
}

function refuseUnverified(before: Plan, after: Plan, verdictOf: VerdictOf, shownBefore: () => Plan): void {
  for (const { phase: closing, check } of closedChecks(before, after)) {
    const verdict = verdictOf(check);
    if (verdict === "passed") continue;
    const at = before.phases.findIndex(({ id }) => id === closing.id);
    const phase = shownBefore().phases[at];
    const command = phase?.checks.find(({ command }) => command === check.command)?.command ?? HELD;
    const fix =
      command === HELD
        ? "Run it with `plankeep verify -- <command>`. `plankeep resume` shows the command."
        : `Run: plankeep verify -- ${commandLineFor(withoutSecrets(command))}`;
    throw new PlankeepError("unverified", `Phase ${phase?.id} is not done: ${OBJECTIONS[verdict]}.`, fix);
  }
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
