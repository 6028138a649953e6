/**
 * Tells what kind of block stands on which lines, by the rules of CommonMark and GitHub's tables, in one pass.
 * A whole Markdown parser takes longer to load than a usual plan takes to read. Where parsers differ, this follows markdown-it.
 */
import { CODE_INDENT, type Container, Line, type Start } from "./line.ts";

/** A block that holds only text. Lines are counted from 0, and `stop` is the one after its last. */
export interface Leaf {
  kind: "paragraph" | "heading" | "fence" | "code" | "html" | "table";
  readonly first: number;
  stop: number;
  /** A heading's hashes or the character that underlines it, a fence's backticks, or what ends some HTML. */
  markup: string;
}

export interface Visitor {
  /** A list is known by its first line. */
  openItem?(line: number, list: number): void;
  closeItem?(first: number, stop: number): void;
  leaf(leaf: Leaf): void;
}

interface Opened extends Container {
  readonly first: number;
  /** Absent for a quote. */
  list?: number;
  readonly isEmpty: boolean;
}

/** Every line is matched against each container, so their number has a limit. */
const MAX_DEPTH = 60;
/** The width of an item that no more text can enter. */
const ENDED = 2 ** 29;
const UNDERLINE = /^(?:-+|=+)[ \t]*$/;
/** An empty item, or a number other than 1, may be the rest of a sentence. */
const BEGINS_LIST = /^(?:[-*+]|0*1[.)])[ \t]+[^ \t]/;
const UNDER_HEADER = /^(?!-[ \t]|-$)(?:\|[ \t]*)?:?-+:?[ \t]*(?:\|[ \t]*:?-+:?[ \t]*)*(?:\|[ \t]*)?$/;
const INNER_BAR = /(?<=[^\\])\|(?!$)/g;
const CLOSING_FENCE = /^(?:`+|~+)[ \t]*$/;
const RAW_END = /<\/(?:pre|script|style)>/;
/** It hides what follows, as far as a blank line. */
const STRAY_TAG = /^<\/?(?:pre|script|style)[ \t]*\/?>[ \t]*$/;

/** `lines` is a text split at its line breaks. */
export function scanBlocks(lines: readonly string[], visitor: Visitor): void {
  const count = lines.length - (/[^ \t]/.test(lines.at(-1) ?? "") ? 0 : 1);
  // The text itself is the outermost, and is never closed.
  const containers: Opened[] = [{ marker: "", width: 0, first: 0, list: undefined, isEmpty: false }];
  let leaf: Leaf | undefined;
  let number = 0;

  /** Whether the line belongs to the open leaf. `depth` is the number of containers that it goes on with. */
  function continues(open: Leaf, line: Line, depth: number): boolean {
    const { rest, indent } = line;
    if (open.kind === "paragraph") {
      if (depth < containers.length || indent >= CODE_INDENT || !UNDERLINE.test(rest))
        return !interrupts(line, depth);
      open.kind = "heading";
      open.markup = rest[0] as string;
      return true;
    }
    if (depth < containers.length) return false;
    if (open.kind === "code") return rest === "" || indent >= CODE_INDENT;
    if (open.kind === "table")
      return (
        number === open.first + 1 || (indent < CODE_INDENT && line.start === "text" && rest.trim() !== "")
      );
    return open.markup !== "" || rest !== "";
  }

  /** Whether the line ends a paragraph, which may otherwise run on even without its indentation or its `>`. */
  function interrupts(line: Line, depth: number): boolean {
    const { start } = line;
    if (start === "blank") return true;
    const isLazy = depth < containers.length;
    const isIndented = line.indent >= CODE_INDENT;
    const startsBlock = start === "item" ? isLazy || BEGINS_LIST.test(line.rest) : start !== "text";
    if (startsBlock && !(isIndented && isTooFarIn(start, containers.slice(depth)))) return true;
    return (isLazy || !isIndented) && startsTable(line) && !containers.slice(depth).some(isQuote);
  }

  function startsTable({ rest }: Line): boolean {
    if (!rest.includes("|")) return false;
    const next = new Line(lines[number + 1] ?? "");
    const isBelow = next.enter(containers) === containers.length && next.indent < CODE_INDENT;
    return isBelow && UNDER_HEADER.test(next.rest) && columnsIn(next.rest) === columnsIn(rest);
  }

  /** Opens the containers that start on the line, and gives the leaf in them. `above` has just ended in their place. */
  function begin(line: Line, above?: Opened): Leaf | undefined {
    const { start } = line;
    if (start === "blank") return undefined;
    if (line.indent >= CODE_INDENT) return leafOf("code");
    const marker = start === "item" ? line.marker() : "";
    const last = marker.slice(-1);
    const list = above?.marker === last ? above.list : undefined;
    if (list === undefined && startsTable(line)) return leafOf("table");
    if (start === "rule") return undefined;
    if (start === "heading" || start === "fence") return leafOf(start, line.run());
    if (start === "html") return leafOf("html", line.rest[1] === "!" ? "-->" : "</");
    if (start === "text" || containers.length === MAX_DEPTH)
      return leafOf(line.rest[0] === "<" && STRAY_TAG.test(line.rest) ? "html" : "paragraph");
    if (start === "quote") {
      line.enterQuote();
      containers.push({ marker: ">", width: 0, first: number, list: undefined, isEmpty: false });
    } else {
      const width = line.enterItem(marker);
      containers.push({
        marker: last,
        width,
        first: number,
        list: list ?? number,
        isEmpty: line.rest === "",
      });
      visitor.openItem?.(number, list ?? number);
    }
    return begin(line);
  }

  /** After an item with nothing on its line, one blank line ends the item, and a second its list. */
  function passBlankLine(item?: Opened): void {
    if (item?.width === ENDED) item.list = undefined;
    else if (item?.isEmpty && item.first === number - 1) item.width = ENDED;
  }

  function leafOf(kind: Leaf["kind"], markup = ""): Leaf {
    return { kind, first: number, stop: number + 1, markup };
  }

  function endLeaf(): void {
    if (leaf) visitor.leaf(leaf);
    leaf = undefined;
  }

  /** Gives the outermost of those that it closes. */
  function closeTo(depth: number): Opened | undefined {
    let closed: Opened | undefined;
    while (containers.length > depth) {
      closed = containers.pop() as Opened;
      if (!isQuote(closed)) visitor.closeItem?.(closed.first, number);
    }
    return closed;
  }

  for (; number < count; number++) {
    const line = new Line(lines[number] as string);
    const depth = line.enter(containers);
    if (leaf && continues(leaf, line, depth)) {
      if (leaf.kind !== "code" || line.rest !== "") leaf.stop = number + 1;
    } else {
      endLeaf();
      if (line.rest === "") passBlankLine(containers.at(-1));
      leaf = begin(line, closeTo(depth));
    }
    if (leaf?.markup && isLastLine(leaf, line)) endLeaf();
  }
  endLeaf();
  closeTo(1);
}

function isLastLine({ kind, first, stop, markup }: Leaf, { rest, indent }: Line): boolean {
  if (kind === "heading") return true;
  if (kind === "html") return markup === "-->" ? rest.includes(markup) : RAW_END.test(rest);
  return stop > first + 1 && indent < CODE_INDENT && rest.startsWith(markup) && CLOSING_FENCE.test(rest);
}

/** Whether a line that is indented like code runs on as text, given the containers that it has left. */
function isTooFarIn(start: Start, left: readonly Container[]): boolean {
  const [isItem, holdsItem] = left.map((container) => !isQuote(container));
  if (isItem && (start !== "item" || holdsItem)) return false;
  return start === "quote" || left.filter(isQuote).length < 2;
}

function isQuote({ marker }: Container): boolean {
  return marker === ">";
}

function columnsIn(row: string): number {
  const bare = row.trim();
  return bare === "|" ? 0 : (bare.match(INNER_BAR)?.length ?? 0) + 1;
}
