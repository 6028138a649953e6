/**
 * Cursor's `*.plan.md`: the `todos` of its front matter are the tasks of one phase. They are read line by line, since
 * Cursor leaves colons unquoted that a YAML parser refuses, and since an edit must change no other byte.
 */
import { bestEffort } from "../../../error.ts";
import { type Block, type Span, spanEnd } from "../../../markdown/blocks.ts";
import { oneLine } from "../../../markdown/inline.ts";
import type { Status } from "../../model.ts";
import type { Goal } from "../goal.ts";
import { type Item, itemOf } from "../item.ts";

/** A key and its value, which takes in any lines that are indented further. */
interface Pair extends Span {
  readonly key: string;
  /** The indentation before the key, with the dash if it is the first of a todo. */
  readonly opening: string;
}

export const TODO_STATUSES: Partial<Record<Status, string>> = {
  pending: "pending",
  in_progress: "in_progress",
  complete: "completed",
  skipped: "cancelled",
};

const STATUS_OF: Record<string, Status> = {
  in_progress: "in_progress",
  "in-progress": "in_progress",
  completed: "complete",
  complete: "complete",
  done: "complete",
  cancelled: "skipped",
};

export function cursor(frontMatter: string): { goal?: Goal; phases?: Item[] } | undefined {
  if (!/^(?:todos|overview):/m.test(frontMatter)) return undefined;
  const top = pairsIn({ at: 0, text: frontMatter });
  const [name, overview, list] = ["name", "overview", "todos"].map((key) =>
    top.find((pair) => pair.key === key),
  );
  const tasks = list ? todosIn({ at: list.at, text: list.text }) : [];
  const summary = [overview, name].find((pair) => pair && scalar(pair));
  const goal = summary && { text: scalar(summary), words: summary, line: summary };
  if (!list || tasks.length === 0) return { goal };
  const title = { text: name ? scalar(name) : "Todos", words: name ?? { at: list.at, text: "" }, signs: [] };
  return { goal, phases: [itemOf(blockOf(list, "", spanEnd(list)), list, title, { tasks })] };
}

function todosIn(list: Span): Item[] {
  const todos: Pair[][] = [];
  for (const pair of pairsIn(list)) {
    if (pair.opening.includes("-")) todos.push([]);
    todos.at(-1)?.push(pair);
  }
  return todos.flatMap((pairs) => {
    const [id, content, status] = ["id", "content", "status"].map((key) =>
      pairs.find((pair) => pair.key === key),
    );
    const [first, last, words] = [pairs[0] as Pair, pairs.at(-1) as Pair, content ?? id];
    if (!words) return [];
    const signs = status
      ? [{ ...status, kind: "word" as const, status: STATUS_OF[scalar(status)] ?? "pending" }]
      : [];
    const item = itemOf(blockOf(first, first.opening, spanEnd(last)), words, {
      text: scalar(words),
      words,
      signs,
    });
    return id && scalar(id) ? { ...item, id: scalar(id), hasOwnId: true } : item;
  });
}

/** The keys that stand as far in as the first one. */
function pairsIn({ at, text }: Span): Pair[] {
  const keys = [...text.matchAll(/^( *(?:- +)?)([\w-]+):(?: +|(?=[\r\n]|$))/gm)];
  const outer = keys.filter(({ 1: opening }) => opening?.length === keys[0]?.[1]?.length);
  return outer.map(({ 0: lead, 1: opening = "", 2: key = "", index }, count) => ({
    key,
    opening,
    at: at + index + lead.length,
    text: text
      .slice(index + lead.length, outer[count + 1]?.index)
      .replace(/[\r\n]---\s*$/, "")
      .trimEnd(),
  }));
}

function scalar({ text }: Span): string {
  const value = oneLine(text.replace(/^[>|][+-]? *(?=[\r\n])/, ""));
  if (/^'.*'$/.test(value)) return value.slice(1, -1).replaceAll("''", "'");
  // YAML has a few escapes that JSON lacks. Such a value is shown as it is written.
  return /^".*"$/.test(value) ? oneLine(bestEffort(() => JSON.parse(value)) ?? value.slice(1, -1)) : value;
}

function blockOf({ at, text }: Span, opening: string, end: number): Block {
  return { kind: "item", at, text, opening, children: [], group: 0, end, level: 0 };
}
