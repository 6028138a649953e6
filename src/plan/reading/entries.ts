/** A plan as the pieces of text that the seal labels. */
import { type Span, spanEnd } from "../../markdown/blocks.ts";
import { firstIndex, lineEnd, lineStart } from "../../markdown/lines.ts";
import type { Phase, Plan, Task } from "../model.ts";
import { unwrapped } from "./fields.ts";
import { type Item, NONE } from "./item.ts";
import type { Mark, Scope } from "./marks.ts";
import { isWritable, isYaml, type Outline, type ReadOptions, readOutline } from "./outline.ts";
import { planOf } from "./parse.ts";

export type Role =
  "name" | "goal" | "title" | "task" | "reason" | "check" | "rule" | "decision" | "error" | "id";

export interface Entry {
  readonly role: Role;
  /** The id of the phase, task or note that it belongs to. Empty for the name and the goal. */
  readonly id: string;
  /** Exactly what the plan carries. */
  readonly text: string;
  /** Whether a held mark covers it. */
  readonly marked: boolean;
  /** False where a comment would not be inert, as in YAML. */
  readonly markable: boolean;
}

export interface PlacedEntry {
  readonly entry: Entry;
  /** The kind of mark that it needs. */
  readonly scope: Scope;
  /** Where its text ends, if a mark can go on that line. */
  readonly end?: number;
  /** The marks that cover it. */
  readonly marks: readonly Mark[];
}

const NOTE_ROLES = [
  ["rules", "rule"],
  ["decisions", "decision"],
  ["errors", "error"],
] as const;

/** The entries are found only when they are asked for. */
export function readPlan(
  text: string,
  options: ReadOptions = {},
): { plan: Plan; readonly entries: readonly Entry[] } {
  let outline: Outline | undefined = readOutline(text, options);
  const plan = planOf(outline);
  let entries: readonly Entry[] = [];
  return {
    plan,
    get entries() {
      if (outline) entries = placeEntries(outline, plan, options.name).map(({ entry }) => entry);
      outline = undefined;
      return entries;
    },
  };
}

export function placeEntries(outline: Outline, plan: Plan, name?: string): PlacedEntry[] {
  const placed: PlacedEntry[] = [];

  const takesMarks = isWritable(outline);

  function add(
    role: Role,
    id: string,
    text: string | undefined,
    span: Span | undefined,
    scope: Scope = "line",
  ): void {
    if (!text) return;
    const near = scope === "name" ? outline.marks : marksOver(outline, span);
    const covers = (mark: Mark) => mark.scope === scope || (mark.scope === "line" && scope !== "name");
    const marks = near.every(covers) ? near : near.filter(covers);
    const end = span && takesMarks && !isYaml(outline, span) ? spanEnd(span) : undefined;
    placed.push({
      entry: { role, id, text, marked: marks.length > 0, markable: end !== undefined },
      scope,
      marks,
      end,
    });
  }

  function addItem(role: Role, text: string, { id, position, reason }: Phase | Task, item: Item): void {
    const line = item.block.kind === "row" ? item.block : item.line;
    if (position) add("id", id, id, line);
    add(role, id, text, line);
    if (!reason) return;
    const why = [...item.signs, ...item.echoes].find((sign) => sign.reason)?.reason;
    const isOnLine = why && why.at >= line.at && why.at < spanEnd(line);
    add("reason", id, reason, isOnLine ? line : why, "reason");
  }

  const [file, first] = outline.sections;
  const title = first?.heading ?? file?.blocks.find(({ at }) => at >= outline.bodyAt);
  add("name", "", name, title, "name");
  add("goal", "", plan.goal, outline.goal?.line ?? title, outline.goal?.line ? "line" : "name");
  plan.phases.forEach((phase, index) => {
    const item = outline.phases[index] as Item;
    addItem("title", phase.title, phase, item);
    for (const { command, line } of item.checks) add("check", phase.id, command, line);
    phase.tasks.forEach((task, at) => void addItem("task", task.text, task, item.tasks[at] as Item));
  });
  for (const [kind, role] of NOTE_ROLES) {
    for (const { id, text, block } of outline.notes[kind].items) add(role, id, text, unwrapped(block));
  }
  return placed;
}

/** The marks on a span's lines, and those that rewrapping has pushed onto the next line by themselves. */
export function marksOver({ source, marks }: Outline, span: Span | undefined): readonly Mark[] {
  if (!span || marks.length === 0) return NONE;
  const start = lineStart(source, span.at);
  const lastEnd = lineEnd(source, spanEnd(span));
  const next = source.slice(lastEnd, lineEnd(source, Math.min(lastEnd + 2, source.length)));
  const end = /^(?:\r\n?|\n)[ \t>]*(?:<!--[^>]*(?:>\s*|$))+$/.test(next) ? lastEnd + next.length : lastEnd;
  return marks.slice(
    firstIndex(marks, ({ at }) => at >= start),
    firstIndex(marks, ({ at }) => at >= end),
  );
}
