import { after, linesOf } from "./lines.ts";
import { type Leaf, visitBlocks } from "./tokens.ts";

/** A stretch of the source, and the offset at which it starts. */
export interface Span {
  readonly at: number;
  readonly text: string;
}

/** One line of Markdown. Its span leaves out the syntax that opens the line, and space at its end. */
export interface Block extends Span {
  readonly kind: "heading" | "item" | "line" | "row";
  /** What opens the line, such as `### ` or `  1. `. */
  readonly opening: string;
  /** The list item that holds this block. */
  readonly parent?: Block;
  children: readonly Block[];
  /** Blocks of one list, table or paragraph share this number: the offset at which it starts. */
  readonly group: number;
  /** Where the block ends, along with everything nested in it. */
  end: number;
  /** Where the code and comments that follow it end, if any do. */
  tail?: number;
  /** Its neighbours within one paragraph. */
  next?: Block;
  previous?: Block;
  /** A heading's level, and 0 for other blocks. */
  readonly level: number;
}

/** A code fence or a comment. */
export interface Hidden {
  readonly kind: "fence" | "comment";
  readonly at: number;
  readonly end: number;
  readonly isClosed: boolean;
}

export interface Document {
  /** The lines that carry content, in order. Code, comments and rules are left out. */
  readonly blocks: Block[];
  readonly hidden: Hidden[];
}

const CHILDLESS: readonly Block[] = [];
const OPENING = /[\s>]*(?:#{1,6}\s*|(?:[-*+]|\d{1,9}[.)])(?:\s+|$)|-(?=\[|\*\*)|•\s*)?/y;
const FIELD = /^[^:：\d]{1,24}[:：]/;

/** Words, and not the start of a field or a numbered title. */
const RUNS_ON = /^(?![^:：(]{1,24}[:：]|\S+ ?\d+ ?[—–.-] )[\w(`"\u00c0-\u1fff\u3040-\ud7ff]/;

export function readBlocks(text: string): Block[] {
  return readDocument(text).blocks;
}

/** `offset` is where the text stands in a longer one. */
export function readDocument(original: string, offset = 0): Document {
  // One character for one, so that offsets still hold.
  const source = original.replaceAll("\u00a0", " ").replaceAll("\u3000", " ").replaceAll("\ufeff", " ");
  const { lines, starts } = linesOf(source, offset);
  const textOf = (line: number) => lines[line] as string;
  const blocks: Block[] = [];
  const hidden: Hidden[] = [];
  // The items that are open, after one place for none.
  const items: (Block | undefined)[] = [undefined];

  /** `first` is the first line of its group. */
  function add(line: number, kind: Block["kind"], first: number, parent?: Block, level = 0): Block {
    const at = starts[line] as number;
    const text = textOf(line);
    const opening = text.slice(0, after(OPENING, text, 0));
    const body = text.slice(opening.length).trimEnd();
    const end = at + text.length;
    const block = {
      kind,
      at: at + opening.length,
      text: body,
      opening,
      parent,
      children: CHILDLESS,
      group: starts[first] as number,
      end,
      level,
      tail: undefined,
      next: undefined,
      previous: undefined,
    };
    if (parent?.children === CHILDLESS) parent.children = [block];
    else (parent?.children as Block[] | undefined)?.push(block);
    blocks.push(block);
    return block;
  }

  function startsOn(line: number, item: Block | undefined): boolean {
    return item !== undefined && item.at > (starts[line] as number);
  }

  function addParagraph(first: number, stop: number): void {
    let item = items.at(-1);
    let previous = startsOn(first, item) ? item : undefined;
    for (let line = previous ? first + 1 : first; line < stop; line++) {
      // Markdown folds any unindented line into the item above, which for a field is not what its writer meant.
      if (item && !/^[\s>]/.test(textOf(line)) && !RUNS_ON.test(textOf(line))) item = previous = undefined;
      const block = add(line, "line", first, item);
      if (previous) previous.next = block;
      block.previous = previous;
      previous = block;
    }
  }

  function hide(kind: Hidden["kind"], first: number, stop: number, isClosed: boolean): void {
    const end = endOf(first, stop);
    hidden.push({ kind, at: starts[first] as number, end, isClosed });
    const last = blocks.at(-1);
    if (last) last.tail = end;
  }

  function endOf(first: number, stop: number): number {
    let last = stop - 1;
    while (last > first && !textOf(last).trim()) last--;
    return (starts[last] as number) + textOf(last).length;
  }

  function openItem(line: number, list: number): void {
    const outer = items.at(-1);
    // In `- - text` both items start on one line, which is read once.
    items.push(startsOn(line, outer) ? (outer as Block) : add(line, "item", list, outer));
  }

  function closeItem(first: number, stop: number): void {
    const item = items.pop() as Block;
    if (stop > first + 1) item.end = Math.max(item.end, endOf(first, stop));
  }

  function leaf({ kind, first, stop, markup }: Leaf): void {
    switch (kind) {
      case "paragraph":
        addParagraph(first, stop);
        break;
      case "table":
        // The header row takes the line of dashes with it.
        add(first, "row", first).end = endOf(first, first + 2);
        for (let line = first + 2; line < stop; line++) add(line, "row", first);
        break;
      case "fence": {
        const closer = stop - first > 1 ? textOf(stop - 1).replace(/^[\s>]+|\s+$/g, "") : "";
        hide("fence", first, stop, closer.startsWith(markup) && !/[^`~]/.test(closer));
        break;
      }
      case "html":
        if (textOf(first).includes("<!--")) hide("comment", first, stop, textOf(stop - 1).includes("-->"));
        break;
      case "code":
        (blocks.at(-1) ?? { tail: 0 }).tail = endOf(first, stop);
        break;
      case "heading": {
        const isUnderlined = markup[0] !== "#";
        // A rule typed straight under a paragraph or a field is meant as a rule.
        const isProse = markup === "-" && (stop - first > 2 || FIELD.test(textOf(first)));
        const level = markup === "-" ? 2 : markup.length;
        if (isProse || items.at(-1)) addParagraph(first, isUnderlined ? stop - 1 : stop);
        else add(first, "heading", first, undefined, level).end = endOf(first, stop);
      }
    }
  }

  visitBlocks(source, { openItem, closeItem, leaf });
  return { blocks, hidden };
}

/** A row's cells, without their padding. */
export function cellsOf(row: Span): Span[] {
  const cells: Span[] = [];
  let start = row.text.startsWith("|") ? 1 : 0;
  while (start < row.text.length) {
    const index = cellEnd(row.text, start);
    const padded = row.text.slice(start, index);
    const text = padded.trim();
    cells.push({ at: row.at + start + (text ? padded.indexOf(text) : Math.min(1, padded.length)), text });
    start = index + 1;
  }
  return cells;
}

export function spanEnd({ at, text }: Span): number {
  return at + text.length;
}

export function sliceSpan({ at, text }: Span, start: number, end?: number): Span {
  return { at: at + start, text: text.slice(start, end) };
}

/** One span over several, with spaces for whatever lay between them. */
export function joinSpans(spans: readonly Span[]): Span {
  const at = spans[0]?.at ?? 0;
  return { at, text: spans.reduce((text, span) => text.padEnd(span.at - at) + span.text, "") };
}

/** Every block nested in an item, in order. */
export function descendants({ children }: Block, found: Block[] = []): Block[] {
  for (const child of children) {
    found.push(child);
    descendants(child, found);
  }
  return found;
}

/** The next bar that is not escaped, or else the end of the row. */
function cellEnd(row: string, start: number): number {
  let bar = row.indexOf("|", start);
  while (bar > 0 && row[bar - 1] === "\\") bar = row.indexOf("|", bar + 1);
  return bar < 0 ? row.length : bar;
}
