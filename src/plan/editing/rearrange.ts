/** Moves and removes phases, tasks and notes. Each takes along whatever is nested under it. */
import { PlankeepError } from "../../error.ts";
import type { Block } from "../../markdown/blocks.ts";
import { lineStart } from "../../markdown/lines.ts";
import { cutLines, insert, replace, type Splice, spliceText } from "../../markdown/splice.ts";
import { isOpen, type Note, type Phase, type Plan, type Task, textOf } from "../model.ts";
import { entryAt } from "../naming.ts";
import { styleOf } from "../reading/ids.ts";
import type { Item } from "../reading/item.ts";
import type { Outline } from "../reading/outline.ts";
import { cannotEdit, type Editable, type Editor, namedIn } from "./edit.ts";
import { afterTasks, indentOf } from "./extend.ts";
import { type Located, locate } from "./locate.ts";
import { counter } from "./numbering.ts";
import { reopening } from "./status.ts";

type Named = Phase | Task | Note;

interface Extent {
  readonly block: Block;
  readonly end: number;
}

export function remove(names: readonly string[]): Editor {
  return (plan, outline) => {
    const entries = names.map((name) => entryAt(plan, name));
    const gone = new Set(entries.flatMap((entry) => withNested(plan, outline, entry)));
    const extents = entries.flatMap((entry) => {
      const found = locate(plan, outline, entry);
      return [extentOf(found), ...(found.kind === "phase" ? found.item.repeats : [])];
    });
    return {
      splices: joined(outline.source, extents).map(({ block, end }) =>
        cutLines(outline.source, block.at, end),
      ),
      took: (after) =>
        readsAs(
          after,
          plan,
          namedIn(plan).filter((each) => !gone.has(each)),
        ),
    };
  };
}

/** Puts a phase, task or note beside another of its kind. A task may also go into a phase that has none. */
export function move(name: string, side: "before" | "after", otherName: string): Editor {
  return (plan, outline) => {
    const [entry, other] = [entryAt(plan, name), entryAt(plan, otherName)];
    const [from, to] = [locate(plan, outline, entry), locate(plan, outline, other)];
    const moved = withNested(plan, outline, entry);
    const goesInside = from.kind === "task" && to.kind === "phase" && to.item.tasks.length === 0;
    if (moved.includes(other)) throw usage(`${name} cannot move beside itself or a part of itself.`);
    if (from.kind !== to.kind && !goesInside) throw usage(`${name} and ${otherName} are not of one kind.`);
    const [source, target] = [extentOf(from), extentOf(to)];
    if (!goesInside && shapeOf(source.block) !== shapeOf(target.block))
      throw cannotEdit(
        `${name} and ${otherName} are laid out differently, so one cannot move beside the other.`,
      );

    const indent = goesInside ? indentOf(to.item as Item) : indentation(target.block);
    const lines = linesOf(outline, source, renumbering(from, to, outline), indent);
    const arrival = goesInside ? afterTasks(to.item as Item, lines) : beside(outline, target, side, lines);
    const bringsWork = from.kind === "task" && from.phaseAt !== to.phaseAt && (moved as Task[]).some(isOpen);
    const phaseAt = to.phaseAt ?? 0;
    const reopens = bringsWork
      ? reopening(plan.phases[phaseAt] as Phase, outline.phases[phaseAt] as Item, outline)
      : [];

    const expected = namedIn(plan).filter((each) => !moved.includes(each));
    const lastBefore = withNested(plan, outline, other).findLast((each) => !moved.includes(each)) as Named;
    expected.splice(
      side === "before" && !goesInside ? expected.indexOf(other) : expected.indexOf(lastBefore) + 1,
      0,
      ...moved,
    );
    return {
      splices: [...reopens, arrival, cutLines(outline.source, source.block.at, source.end)],
      took: (after) => readsAs(after, plan, expected),
    };
  };
}

function withNested(plan: Plan, outline: Outline, entry: Named): Named[] {
  if ("tasks" in entry) return [entry, ...entry.tasks];
  const found = locate(plan, outline, entry);
  if (found.kind !== "task") return [entry];
  const { block, end } = found.item;
  const items = (outline.phases[found.phaseAt] as Item).tasks;
  const isWithin = (at = -1) => at >= block.at && at < end;
  return (plan.phases[found.phaseAt] as Phase).tasks.filter(
    (task, index) => task === entry || isWithin(items[index]?.block.at),
  );
}

function extentOf({ item }: Located): Extent {
  return "end" in item ? item : { block: item.block, end: item.block.end };
}

/** Extents that touch or overlap are cut as one, so that only one gap goes with them. */
function joined(source: string, extents: readonly Extent[]): Extent[] {
  const runs: Extent[] = [];
  for (const extent of extents.toSorted((a, b) => a.block.at - b.block.at)) {
    const last = runs.at(-1);
    const touches =
      last && source.slice(last.end, Math.max(last.end, lineStart(source, extent.block.at))).trim() === "";
    if (touches) runs[runs.length - 1] = { block: last.block, end: Math.max(last.end, extent.end) };
    else runs.push(extent);
  }
  return runs;
}

/** `Step 2` counts within its phase, so in another phase it needs a new number. */
function renumbering(from: Located, to: Located, outline: Editable): Splice[] {
  if (from.kind !== "task" || from.phaseAt === to.phaseAt) return [];
  const { id, label, hasOwnId } = from.item;
  if (!hasOwnId || !label || styleOf(label) !== "counted" || id.startsWith("T")) return [];
  return [
    replace(label.number, `${counter(outline.takenIds(), `${outline.phases[to.phaseAt ?? 0]?.id}.`)()}`),
  ];
}

function linesOf(
  { source }: Outline,
  { block, end }: Extent,
  changes: readonly Splice[],
  indent: string,
): string {
  const start = lineStart(source, block.at);
  const within = changes.map((change) => ({ ...change, at: change.at - start }));
  const text = spliceText(source.slice(start, end), within).replace(/\r\n?/g, "\n");
  const old = indentation(block);
  return old === indent ? text : text.replace(new RegExp(`^(?:${old})?(?=.)`, "gm"), indent);
}

function beside(
  { source }: Outline,
  { block, end }: Extent,
  side: "before" | "after",
  lines: string,
): Splice {
  const gap = block.kind === "item" || block.kind === "row" ? "\n" : "\n\n";
  return side === "before" ? insert(lineStart(source, block.at), lines + gap) : insert(end, gap + lines);
}

function indentation({ opening }: Block): string {
  return /^[\s>]*/.exec(opening)?.[0] ?? "";
}

function shapeOf({ kind, group }: Block): string {
  return kind === "row" ? `table ${group}` : kind;
}

/** A phase that states no status follows its tasks, so only tasks must keep theirs. */
function readsAs(after: Plan, before: Plan, expected: readonly Named[]): boolean {
  const describe = (each: Named) =>
    `${"tasks" in each ? "phase" : "status" in each ? each.status : "note"} ${textOf(each)}`;
  return (
    after.goal === before.goal &&
    namedIn(after).map(describe).join("\n") === expected.map(describe).join("\n")
  );
}

function usage(message: string): PlankeepError {
  return new PlankeepError(
    "usage",
    message,
    "A task moves beside a task, a phase beside a phase, and a rule beside a rule.",
  );
}
