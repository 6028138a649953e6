/** The longer recitation, for a context that has lost its past. */

import type { Machine } from "../machine.ts";
import type { Place } from "../plan/files/project.ts";
import { isFinished } from "../plan/model.ts";
import { type Judged, joined, say, type Vouched } from "../trust/door.ts";
import { readWords } from "../trust/words.ts";
import type { DigestOptions } from "./digest.ts";
import { fitParts, line, type Part } from "./fit.ts";
import {
  bulleted,
  commandFor,
  counts,
  entryText,
  framing,
  heldList,
  inline,
  itemText,
  RANK,
  repeat,
  standing,
  trusted,
} from "./parts.ts";
import { type Occasion, type Recollection, stillFailing } from "./recollection.ts";
import { keepAccepted } from "./reminders.ts";
import { type Selection, selectionFor } from "./selection.ts";

export const MAX_BRIEF_BYTES = 4000;
const BYTES = { words: 1100, command: 240, todo: 160, title: 160 };

export interface BriefOptions extends DigestOptions, Partial<Omit<Recollection, "accepted">> {
  readonly occasion: Occasion;
  /** The user's words, oldest first. */
  readonly words: readonly string[];
  readonly accepted?: { readonly title: string; readonly file: Vouched };
}

/** `undefined` when there is nothing to bring back. */
export function brief(selection: Selection | undefined, options: BriefOptions): Vouched | undefined {
  const { words, accepted, command, failures = [], todos = [] } = options;
  const openTodos = todos.filter((todo): todo is Judged => todo !== null);
  const trustedTodos = openTodos.filter(({ isTrusted }) => isTrusted);
  const failure = stillFailing(failures);
  // A command that the plan has as a trusted check says nothing new, whoever ran it.
  const isCheck = selection?.plan.phases.some(({ checks }) =>
    checks.some((check) => check.command === failure?.text && !selection.view.holds("check", check.command)),
  );
  const isTyped = words.some((text) => text.includes(`\`${failure?.text}\``));
  const failing =
    failure &&
    repeat({ text: failure.text, isTrusted: failure.isTrusted || isCheck || isTyped }, BYTES.command);
  const heldTodos = openTodos.length - trustedTodos.length;

  const parts: Part<Vouched>[] = [
    ...(selection ? planParts(selection, options) : []),
    line(
      RANK.now,
      accepted &&
        say`Accepted plan: ${repeat({ text: accepted.title, isTrusted: true }, BYTES.title) ?? say``}\n${keepAccepted(command, accepted.file)}`,
    ),
    line(
      RANK.now,
      failing
        ? say`Still failing: ${failing}`
        : failure && say`A command is still failing. \`${command} resume\` shows it.`,
    ),
    inline(RANK.detail, say`Open todos`, trustedTodos, (todo) => repeat(todo, BYTES.todo)),
    line(RANK.detail, heldTodos > 0 && say`Held todos: ${heldTodos}. \`${command} resume\` shows them.`),
    wordsPart(
      words,
      (text) => repeat({ text, isTrusted: true }, BYTES.words) ?? say``,
      (title, items) => joined([title, ...items.map((item) => say`- ${item}`)]),
    ),
    line(RANK.frame, selection && wayToTheRest(selection, options)),
  ];
  return joined(fitParts(parts, MAX_BRIEF_BYTES));
}

/** The brief as far as it follows from the plan alone, with no conversation's own words or failures. */
export function briefNow(machine: Machine, place: Place): Vouched | undefined {
  const selection = selectionFor(machine, place);
  const words = readWords(machine, place);
  if (isFinished(selection.plan)) return undefined;
  return brief(selection, { occasion: "compacted", command: say`plankeep`, words, request: words[0] });
}

/** The request and then the newest are fitted, and shown in the order in which they were typed. */
export function wordsPart<T extends string>(
  words: readonly string[],
  show: (text: string) => T,
  list: (title: Vouched, items: readonly T[]) => T | undefined,
): Part<T> {
  const [first, ...later] = words;
  const byUse = first === undefined ? [] : [...new Set([first, ...later.reverse()])];
  return {
    rank: RANK.detail,
    count: byUse.length,
    item: (index) => show(byUse[index] ?? ""),
    render: (items, leftOut) =>
      list(
        say`The user's words, oldest first${leftOut > 0 ? say` (${leftOut} left out after the first)` : say``}. Some may be done already. Later ones outrank earlier ones, and the plan:`,
        [...items.slice(0, 1), ...items.slice(1).reverse()],
      ),
  };
}

function planParts(selection: Selection, { request, unloggedEdits }: BriefOptions): Part<Vouched>[] {
  const { plan, later, view } = selection;
  const notes = (title: Vouched, role: "decision" | "error", all: typeof plan.errors) =>
    bulleted(RANK.detail, title, trusted(selection, role, all).reverse(), ({ text }) =>
      entryText(selection, role, text),
    );
  return [
    ...framing(selection, request),
    ...standing(selection),
    inline(
      RANK.background,
      say`Later phases`,
      later.filter(({ title }) => !view.holds("title", title)),
      (phase) => itemText(selection, phase),
    ),
    line(RANK.now, counts(selection, unloggedEdits)),
    notes(say`Decisions, latest first`, "decision", plan.decisions),
    notes(say`Dead ends, not to be tried again`, "error", plan.errors),
  ];
}

/** Only after compaction is the next step sure to belong to this plan. */
function wayToTheRest(selection: Selection, { occasion, command }: BriefOptions): Vouched {
  const [held, resume] = [heldList(selection), commandFor(selection, command, say`resume`)];
  if (!held) return say`To continue this plan, ${resume} has its findings and results.`;
  return occasion === "compacted"
    ? say`${held}. These are your own notes, which hooks do not repeat. Run ${resume} to read them before you go on.`
    : say`${held}. To continue this plan, first run ${resume}, which shows them.`;
}
