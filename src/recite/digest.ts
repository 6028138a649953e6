import { commandLineFor } from "../plan/checks/command-line.ts";
import { joined, say, type Vouched } from "../trust/door.ts";
import { fitParts, line } from "./fit.ts";
import { commandFor, counts, framing, heldList, idOf, itemText, RANK, repeat, standing } from "./parts.ts";
import type { Selection } from "./selection.ts";

export const MAX_DIGEST_BYTES = 1000;
const LISTED = 3;

export interface DigestOptions {
  /** How to run plankeep. */
  readonly command: Vouched;
  /** Adds a line on where to learn more, which a context needs once. */
  readonly withPointer?: boolean;
  /** File edits since the plan or its log last changed. */
  readonly unloggedEdits?: number;
  /** The user's request that began the plan. */
  readonly request?: string;
}

/** The plan in a few lines. It states facts and gives no orders, so that an unrelated request stays unrelated. */
export function digest(
  selection: Selection,
  { command, withPointer, unloggedEdits, request }: DigestOptions,
): Vouched {
  const held = heldList(selection);
  const resume = commandFor(selection, command, say`resume`);
  const pointer = held
    ? say`${held}. ${resume} shows them, to continue this plan.`
    : withPointer && say`To continue it, ${resume} has the rest.`;
  const parts = [
    ...framing(selection, request),
    ...standing(selection, LISTED),
    line(RANK.now, counts(selection, unloggedEdits)),
    line(held ? RANK.frame : RANK.now, pointer),
  ];
  return joined(fitParts(parts, MAX_DIGEST_BYTES)) ?? say``;
}

/** What a command prints after an update. */
export function whatIsNext(selection: Selection): Vouched {
  const parts = [...standing(selection, LISTED), line(RANK.frame, counts(selection))];
  return joined(fitParts(parts, MAX_DIGEST_BYTES)) ?? say`The plan has no phases.`;
}

/** Why the gate sends an agent back: what is left, and the command that settles it. */
export function nudge(selection: Selection, command: Vouched): Vouched {
  const { next, unproven, view, verdictOf } = selection;
  const [owed] = unproven;
  const pending =
    next && "checks" in next ? next.checks.find((check) => verdictOf(check) !== "passed") : undefined;
  const check = owed?.check ?? pending;
  const words =
    check &&
    repeat({ text: commandLineFor(check.command), isTrusted: !view.holds("check", check.command) }, 300);
  const verify = say`${command} verify -- ${words ?? say`<the check>`}`;
  const held = heldList(selection);
  return (
    joined([
      say`plankeep's gate is on, and the plan has work left.`,
      owed &&
        say`Phase ${idOf(selection, owed.phase)} is ticked, but its check is ${verdictOf(owed.check)}. Run: ${verify}`,
      next && say`Next: ${itemText(selection, next) ?? say``}`,
      !owed && pending && say`Its check comes first: ${verify}`,
      next &&
        say`When it is done, \`${command} done ${idOf(selection, next)}\`. If it has to wait, \`${command} block ${idOf(selection, next)} <why>\`.`,
      counts(selection),
      held && say`${held}. ${commandFor(selection, command, say`resume`)} shows them.`,
    ]) ?? say``
  );
}
