/** A plan as the pieces of text that the seal labels. */
import { type Span, spanEnd } from "../../markdown/blocks.ts";
import { firstIndex, lineEnd, lineStart } from "../../markdown/lines.ts";
import type { Phase, Plan, Task } from "../model.ts";
import type { Item } from "./items.ts";
import type { Mark, Scope } from "./marks.ts";
import { type Outline, type ReadOptions, readOutline } from "./outline.ts";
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

export function readPlan(text: string, options: ReadOptions = {}): { plan: Plan; entries: readonly Entry[] } {
  const outline = readOutline(text, options);
  const plan = planOf(outline);
  return { plan, entries: placeEntries(outline, plan, options.name).map(({ entry }) => entry) };
}

export function placeEntries(outline: Outline, plan: Plan, name?: string): PlacedEntry[] {
  const placed: PlacedEntry[] = [];

  function add(role: Role, id: string, text: string | undefined, span: Span | undefined): void {
    if (!text) return;
    const scope = role === "name" || role === "reason" ? role : "line";
    const marks =
      scope === "name"
        ? outline.marks.filter((mark) => mark.scope === "name")
        : marksOver(outline, span).filter((mark) => mark.scope === "line" || mark.scope === scope);
    const entry = { role, id, text, marked: marks.length > 0, markable: span !== undefined };
    placed.push({ entry, scope, marks, end: span && spanEnd(span) });
  }

  function addItem(role: Role, text: string, { id, position, reason }: Phase | Task, item: Item): void {
    if (position) add("id", id, id, item.textSpan);
    add(role, id, text, item.textSpan);
    if (reason)
      add("reason", id, reason, [...item.signs, ...item.echoes].find((sign) => sign.reason)?.reason);
  }

  add(
    "name",
    "",
    name,
    outline.sections[1]?.heading ?? outline.goal?.textSpan ?? outline.phases[0]?.textSpan,
  );
  add("goal", "", plan.goal, outline.goal?.textSpan);
  plan.phases.forEach((phase, index) => {
    const item = outline.phases[index] as Item;
    addItem("title", phase.title, phase, item);
    for (const { command, commandSpan } of item.checks) add("check", phase.id, command, commandSpan);
    for (const [at, task] of phase.tasks.entries()) addItem("task", task.text, task, item.tasks[at] as Item);
  });
  for (const [kind, role] of NOTE_ROLES) {
    for (const { id, text, textSpan } of outline.notes[kind].items) add(role, id, text, textSpan);
  }
  return placed;
}

/** The marks on a span's lines, and those that rewrapping has pushed onto the next line by themselves. */
function marksOver({ source, marks }: Outline, span: Span | undefined): Mark[] {
  if (!span || marks.length === 0) return [];
  const start = lineStart(source, span.at);
  const lastEnd = lineEnd(source, spanEnd(span));
  const next = source.slice(lastEnd, lineEnd(source, Math.min(lastEnd + 2, source.length)));
  const end = /^(?:\r\n?|\n)[ \t>]*(?:<!--[^>]*(?:>\s*|$))+$/.test(next) ? lastEnd + next.length : lastEnd;
  return marks.slice(
    firstIndex(marks, ({ at }) => at >= start),
    firstIndex(marks, ({ at }) => at >= end),
  );
}
