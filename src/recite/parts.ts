/** The lines that hooks make of a selection. Held entries are left out, and one line stands for them all. */
import { handleOf } from "../plan/files/choose.ts";
import { ROOT_ID } from "../plan/files/project.ts";
import { type Check, itemsOf, type Phase, type Task, textOf } from "../plan/model.ts";
import type { Entry, Role } from "../plan/reading/entries.ts";
import { withoutSecrets } from "../secrets.ts";
import { nameOf } from "../trust/documents.ts";
import { admit, describeDoubt, type Judged, joined, say, type Vouched, wordlessId } from "../trust/door.ts";
import { line, type Part } from "./fit.ts";
import type { Selection } from "./selection.ts";

/** What gets its room first. Rules are the last thing to be cut. */
export const RANK = { frame: 0, rules: 1, goal: 2, now: 3, detail: 4, background: 5 };

const BYTES: Record<Role, number> = {
  ...{ name: 120, id: 40, goal: 240, title: 80, task: 120, reason: 80, check: 120 },
  ...{ rule: 600, decision: 300, error: 300 },
};
const HELD_IDS = 6;

/** Trusted text, less any secret in it. */
export function repeat({ text, isTrusted }: Judged, maxBytes: number): Vouched | undefined {
  return isTrusted
    ? admit({ text: withoutSecrets(text.slice(0, maxBytes + 500)), isTrusted }, maxBytes)
    : undefined;
}

export function entryText({ view }: Selection, role: Role, text: string): Vouched | undefined {
  return repeat({ text, isTrusted: !view.holds(role, text) }, BYTES[role]);
}

/** An id that someone worded is an entry too. While it is held, a position stands for it. */
export function idOf(selection: Selection, { id, position }: { id: string; position?: string }): Vouched {
  return (position ? (entryText(selection, "id", id) ?? wordlessId(position)) : wordlessId(id)) ?? say`?`;
}

/** A list on one line. */
export function inline<T>(
  rank: number,
  title: Vouched,
  all: readonly T[],
  show: (item: T) => Vouched | undefined,
  most = all.length,
): Part<Vouched> {
  return {
    rank,
    count: Math.min(all.length, most),
    item: (index) => show(all[index] as T) ?? say``,
    render: (items) =>
      say`${title}: ${joined([...items, items.length < all.length && say`${all.length - items.length} more`], "; ") ?? say``}`,
  };
}

/** A list with a line for each item. */
export function bulleted<T>(
  rank: number,
  title: Vouched,
  all: readonly T[],
  show: (item: T) => Vouched | undefined,
): Part<Vouched> {
  return {
    rank,
    count: all.length,
    item: (index) => say`- ${show(all[index] as T) ?? say``}`,
    render: (items, leftOut) =>
      joined([say`${title}${leftOut > 0 ? say` (${leftOut} left out)` : say``}:`, ...items]),
  };
}

export function trusted<T extends { readonly text: string }>(
  { view }: Selection,
  role: Role,
  all: readonly T[],
): T[] {
  return all.filter(({ text }) => !view.holds(role, text));
}

/** Which plan it is, its goal and its rules. `request` stands in for a held goal where no earlier one can. */
export function framing(selection: Selection, request: string | undefined): Part<Vouched>[] {
  const { plan, trustedGoal } = selection;
  const standIn = (text?: string) => text && repeat({ text, isTrusted: true }, BYTES.goal);
  const [goal, earlier, asked] = [
    entryText(selection, "goal", plan.goal),
    standIn(trustedGoal),
    standIn(request),
  ];
  return [
    line(RANK.frame, heading(selection)),
    line(RANK.frame, plan.status === "draft" && say`It is a draft: the user has not agreed to it yet.`),
    // A branch's name is anyone's wording, and has no label.
    line(RANK.now, selection.otherBranch !== undefined && say`It was begun on another branch.`),
    line(
      RANK.goal,
      goal
        ? say`Goal: ${goal}`
        : earlier
          ? say`Goal, as last trusted: ${earlier}`
          : asked
            ? say`Goal, as the user asked: ${asked}`
            : undefined,
    ),
    bulleted(RANK.rules, say`Rules`, trusted(selection, "rule", plan.rules), ({ text }) =>
      entryText(selection, "rule", text),
    ),
  ];
}

/** Where the work stands. `most` limits each list, for text that recurs. */
export function standing(selection: Selection, most?: number): Part<Vouched>[] {
  const { plan, phase, open, blocked, unproven, view } = selection;
  const checks = [...(phase?.checks ?? []).map((check) => ({ phase: undefined, check })), ...unproven];
  const shownChecks = checks.filter(({ check }) => !view.holds("check", check.command) || check.result);
  return [
    line(RANK.now, phase && phaseLine(selection, phase)),
    inline(
      RANK.detail,
      say`Open`,
      trusted(selection, "task", open),
      (task) => itemText(selection, task),
      most,
    ),
    inline(RANK.now, say`Check`, shownChecks, (each) => checkText(selection, each.check, each.phase), most),
    inline(RANK.detail, say`Blocked`, blocked, (item) => blocker(selection, item), most),
    inline(RANK.now, say`Needs mending in the file`, plan.doubts, describeDoubt, 2),
  ];
}

export function itemText(selection: Selection, item: Phase | Task): Vouched | undefined {
  return joined(
    [idOf(selection, item), entryText(selection, "tasks" in item ? "title" : "task", textOf(item))],
    " ",
  );
}

export function counts({ plan }: Selection, unloggedEdits = 0): Vouched | undefined {
  const { phases } = plan;
  const tasks = itemsOf(plan).filter((item) => !("tasks" in item));
  const count = (items: readonly (Phase | Task)[], status: string) =>
    items.filter((item) => item.status === status).length;
  const skipped = phases.reduce(
    (sum, phase) => sum + (phase.status === "skipped" ? 1 : count(phase.tasks, "skipped")),
    0,
  );
  return joined(
    [
      phases.length > 0 && say`Done: ${count(phases, "complete")}/${phases.length} phases`,
      tasks.length > 0 && say`${count(tasks, "complete")}/${tasks.length} tasks`,
      skipped > 0 && say`${skipped} skipped`,
      unloggedEdits > 0 && say`file edits not logged yet: ${unloggedEdits}`,
    ],
    "; ",
  );
}

/** Such as `Held: goal, 2.3, D1 and 4 more`. What is next comes first. */
export function heldList(selection: Selection): Vouched | undefined {
  const { view, heldAndLive, plan, phase, open } = selection;
  if (view.held.length === 0) return undefined;
  const positions = new Map(itemsOf(plan).map(({ id, position }) => [id, position]));
  const isNext = ({ id }: Entry) =>
    Number(id === "" || id === phase?.id || open.slice(0, HELD_IDS).some((task) => task.id === id));
  const names = heldAndLive
    .toSorted((a, b) => isNext(b) - isNext(a))
    .slice(0, HELD_IDS)
    .map(({ role, id }) =>
      role === "goal"
        ? say`goal`
        : role === "name"
          ? say`name`
          : idOf(selection, { id, position: positions.get(id) }),
    );
  const listed = joined(
    [...new Set(names), view.held.length > names.length && names.length > 0 && say`…`],
    ", ",
  );
  return say`Held: ${view.held.length}${listed ? say` (${listed})` : say``}`;
}

/** A command, with the plan named where another could be meant. */
export function commandFor(selection: Selection, command: Vouched, name: Vouched): Vouched {
  return say`\`${joined([command, name, selection.amongOthers && planOption(selection)], " ") ?? command}\``;
}

function planOption(selection: Selection): Vouched {
  const { place, view } = selection;
  if (place.id === ROOT_ID) return say`--plan root`;
  const id = admit({ text: place.id, isTrusted: !view.holds("name", nameOf(place) ?? "") }, BYTES.name);
  return id === place.id && /^[\p{L}\p{N}_.][\p{L}\p{N}_./-]*$/u.test(id)
    ? say`--plan ${id}`
    : say`--plan @${handleOf(place)}`;
}

/** It never gives a path that does not exist. */
function heading(selection: Selection): Vouched {
  const { place, view, amongOthers } = selection;
  const path = admit({ text: place.path, isTrusted: !view.holds("name", nameOf(place) ?? "") }, BYTES.name);
  if (path !== place.path) return say`Plan on file (${planOption(selection)})`;
  return say`Plan on file: ${path}${amongOthers ? say` (${planOption(selection)})` : say``}`;
}

function phaseLine(selection: Selection, phase: Phase): Vouched {
  const { phases } = selection.plan;
  const [id, nth] = [idOf(selection, phase), phases.indexOf(phase) + 1];
  const title = entryText(selection, "title", phase.title);
  const which =
    id === `${nth}`
      ? say`${id} of ${phases.length} (${phase.status})`
      : say`${id} (${nth} of ${phases.length}, ${phase.status})`;
  return say`Phase ${which}${title ? say`: ${title}` : say``}`;
}

function checkText(selection: Selection, check: Check, closed: Phase | undefined): Vouched | undefined {
  const verdict = selection.verdictOf(check);
  const remark = closed
    ? say`(${verdict}, though phase ${idOf(selection, closed)} is ticked)`
    : verdict !== "not run" && say`(${verdict})`;
  return joined([entryText(selection, "check", check.command), remark], " ");
}

function blocker(selection: Selection, item: Phase | Task): Vouched | undefined {
  const reason = item.reason && entryText(selection, "reason", item.reason);
  return reason ? say`${idOf(selection, item)} (${reason})` : itemText(selection, item);
}
