/** `edit`, `move` and `remove`. The log keeps the text that they replace. */
import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { oneLine } from "../markdown/inline.ts";
import { setChecks } from "../plan/editing/checks.ts";
import { type Editor, namedIn } from "../plan/editing/edit.ts";
import { move as moveEntry, remove as removeEntries } from "../plan/editing/rearrange.ts";
import { reword } from "../plan/editing/reword.ts";
import { loadPlan, readSide } from "../plan/files/load.ts";
import type { Place } from "../plan/files/project.ts";
import { EMPTY_PLAN, notesOf, textOf } from "../plan/model.ts";
import { entryAt } from "../plan/naming.ts";
import { unmatched } from "../unmatched.ts";
import { changePlan } from "./change.ts";
import { splitIds } from "./names.ts";
import type { PlanOptions, Update } from "./report.ts";
import { targetPlace } from "./target.ts";
import type { Wording } from "./wording.ts";

interface Options extends PlanOptions {
  /** Why, for the log. */
  readonly note?: string;
}

export interface EditInput extends Options {
  /** A phase, a task, a rule, a decision, an error, or `goal`. */
  readonly id: string;
  readonly text: string;
}

export interface MoveInput extends Options {
  readonly id: string;
  readonly before?: string;
  readonly after?: string;
}

export interface RemoveInput extends Options {
  readonly ids: readonly string[];
  /** Removes only this check, from the one phase that is named. */
  readonly check?: string;
}

export async function edit(machine: Machine, { id, text, ...options }: EditInput): Promise<Update> {
  if (!oneLine(text))
    throw new PlankeepError("usage", "The new text is empty.", "To drop an entry, use `plankeep remove`.");
  const wording: Wording = ({ before, after, was, now }) => {
    const old = id === "goal" ? before : entryAt(before, id);
    const reworded = "goal" in old ? after : namedIn(after)[namedIn(before).indexOf(old)];
    return [`Reworded ${was([old])} as ${now([reworded ?? after])}.`];
  };
  return apply(machine, id === "goal" ? [] : [id], reword(id, text), wording, options);
}

export async function move(machine: Machine, { id, before, after, ...options }: MoveInput): Promise<Update> {
  const other = before ?? after;
  if (other === undefined || (before !== undefined && after !== undefined))
    throw new PlankeepError(
      "usage",
      "Say where it goes, once.",
      "Give either --before <id> or --after <id>.",
    );
  const side = before === undefined ? "after" : "before";
  const wording: Wording = ({ before: plan, was }) => [
    `Moved ${was([entryAt(plan, id)])} ${side} ${was([entryAt(plan, other)])}.`,
  ];
  return apply(machine, [id, other], moveEntry(id, side, other), wording, options);
}

export async function remove(machine: Machine, { ids, check, ...options }: RemoveInput): Promise<Update> {
  const names = ids.flatMap(splitIds);
  const [first] = names;
  if (first === undefined || (check !== undefined && names.length > 1))
    throw new PlankeepError(
      "usage",
      "Name what to remove.",
      'Give ids, or one phase and --check "<command>".',
    );
  if (check !== undefined)
    return apply(machine, names, withoutCheck(first, check.trim()), () => ["Removed a check."], options);
  const wording: Wording = ({ before, after, was }) => {
    const named = names.map((name) => entryAt(before, name));
    const [nested] = unmatched(
      namedIn(before).filter((entry) => !named.includes(entry)),
      namedIn(after),
      textOf,
    );
    return [`Removed ${was([...new Set(named), ...nested])}.`];
  };
  return apply(machine, names, removeEntries(names), wording, options);
}

async function apply(
  machine: Machine,
  names: readonly string[],
  editor: Editor,
  wording: Wording,
  { plan, note }: Options,
): Promise<Update> {
  const place = await targetPlace(machine, plan, "write");
  return changePlan(machine, place, [editor], {
    names,
    wording,
    note,
    file: fileHolding(place, names),
  }).update();
}

function withoutCheck(name: string, command: string): Editor {
  return setChecks(name, (commands) => {
    if (commands.includes(command)) return commands.filter((each) => each !== command);
    throw new PlankeepError(
      "unknown-check",
      "The phase has no such check.",
      "`plankeep status --all` shows its checks.",
    );
  });
}

/** Another tool's plan has its tasks in one file, and our notes on it in another. */
function fileHolding(place: Place, names: readonly string[]): string {
  if (place.sideFile === undefined) return place.file;
  const plan = loadPlan(place);
  const entries = names.map((name) => entryAt(plan, name));
  if (!entries.some((entry) => !("status" in entry))) return place.file;
  const ours = notesOf(readSide(place) ?? EMPTY_PLAN);
  if (entries.every((entry) => ours.some(({ id }) => id === entry.id))) return place.sideFile;
  throw new PlankeepError(
    "cannot-edit",
    "In another tool's plan, a command can change either its tasks or the notes that plankeep saved.",
    "Name the two apart. For a note in the tool's own file, edit that file.",
  );
}
