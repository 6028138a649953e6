/** The entries in a journal's text: those that plankeep wrote, and whatever was written by hand around them. */
import { type Block, cellsOf, descendants, readBlocks } from "../../markdown/blocks.ts";
import { oneLine, plainText } from "../../markdown/inline.ts";
import { linesOf } from "../../markdown/lines.ts";
import { visitBlocks } from "../../markdown/tokens.ts";
import { shorten } from "../../shorten.ts";

export interface JournalEntry {
  /** On one line. */
  readonly text: string;
  /** A code block's lines, as they were typed. */
  readonly code?: string;
  /** When it was written, in ISO 8601. Only entries that plankeep wrote say. */
  readonly at?: string;
  readonly source?: string;
  /** Where git stood when it was logged. */
  readonly branch?: string;
  readonly commit?: string;
  /** The heading that it stands under, other than the file's title. */
  readonly heading?: string;
}

/** A heading or an entry, and the offset at which it starts. */
type Piece = { readonly at: number } & ({ readonly heading: string } | { readonly entry: JournalEntry });

const ENTRY_BYTES = 16 * 1024;
const SOURCE = / \(source: (.{1,2000})\)$/;
const HEAD = / \(git: (?:(\S{1,2000}?) ?)??(?:@([\da-f]{7}))?\)$/;
const TIME = /^(\d{4}-\d\d-\d\dT[\d:.]{5,12}Z) /;
const OUR_LINE = /^(?=- \d{4}-\d\d-\d\dT[\d:.]{5,12}Z )/m;
const FENCE = /^[ \t>]*(?:[-*+] )?(?:`{3,}[^`\n]*|~{3,}.*)$/gm;
/** What our template and planning-with-files' say of the file itself. */
const ABOUT_THE_FILE = /^[*_]?(?:What was learned\. Outside|Use this file)|^[*_]Update (?:this file|after)/;

/** `isCut` says that the text is only the end of a file. */
export function entriesIn(text: string, isCut: boolean): JournalEntry[] {
  // Each of our lines starts afresh, so that no open fence or comment can hide it.
  const stretches = text.replace(/\r\n?/g, "\n").split(OUR_LINE);
  let heading = "";
  return stretches
    .flatMap((stretch, index) => piecesOf(withPairedFences(stretch, isCut && index === 0)))
    .flatMap((piece) => {
      if ("entry" in piece) return heading && !piece.entry.at ? { ...piece.entry, heading } : piece.entry;
      heading = piece.heading;
      return [];
    })
    .filter(({ text, at }) => at || /[^\s—-]/.test(text));
}

/** Reads one entry from its Markdown, without its bullet. */
export function entryOf(markdown: string): JournalEntry {
  const [time = "", at] = TIME.exec(markdown) ?? [];
  const [head = "", branch, commit] = (at && HEAD.exec(markdown.slice(-2100))) || [];
  const said = markdown.slice(time.length, markdown.length - head.length);
  const [cited = "", source] = SOURCE.exec(said.slice(-2100)) ?? [];
  return {
    text: shorten(plainText(said.slice(0, said.length - cited.length)), ENTRY_BYTES),
    ...(at && { at }),
    ...(source && { source: plainText(source) }),
    ...(branch && { branch: plainText(branch) }),
    ...(commit && { commit }),
  };
}

/** The odd fence out was cut off from its start, or else was never closed. */
function withPairedFences(text: string, isCut: boolean): string {
  const fences = [...text.matchAll(FENCE)];
  const odd = fences.length % 2 === 1 ? fences.at(isCut ? 0 : -1) : undefined;
  return odd ? text.slice(0, odd.index) + text.slice(odd.index + odd[0].length) : text;
}

function piecesOf(text: string): Piece[] {
  return [...proseIn(text), ...verbatimIn(text)].sort((a, b) => a.at - b.at);
}

/** Headings, list items, table rows and paragraphs. */
function proseIn(text: string): Piece[] {
  const blocks = readBlocks(text).filter(({ parent }) => !parent);
  const pieces: Piece[] = [];
  for (let index = 0; index < blocks.length; index++) {
    const block = blocks[index] as Block;
    const before = blocks[index - 1];
    const { at, kind, group } = block;
    if (kind === "heading") {
      pieces.push({ at, heading: block.level > 1 ? plainText(block.text) : "" });
    } else if (kind === "row") {
      if (before?.group === group && !isBlank(block))
        pieces.push({ at, entry: entryFrom(cellsOf(block), " — ") });
    } else {
      const lines = [block, ...descendants(block)];
      while (kind === "line" && blocks[index + 1]?.group === group) lines.push(blocks[++index] as Block);
      const isTemplate =
        ABOUT_THE_FILE.test(block.text) || isUnfilled(before, blocks[index + 1], blocks[index + 2]);
      if (kind === "item" || !isTemplate) pieces.push({ at, entry: entryFrom(lines, " ") });
    }
  }
  return pieces;
}

/** Code, and text that Markdown takes for HTML, such as what follows a comment on its line. */
function verbatimIn(text: string): Piece[] {
  if (!/```|~~~|<|^(?: {4}| *\t)/m.test(text)) return [];
  const { lines, starts } = linesOf(text);
  const pieces: Piece[] = [];
  visitBlocks(text, {
    leaf({ kind, first, stop }) {
      if (kind !== "fence" && kind !== "code" && kind !== "html") return;
      const at = starts[first] as number;
      const own = lines.slice(first, stop);
      if (kind === "html") pieces.push({ at, entry: entryOf(own.join("\n")) });
      else pieces.push({ at, entry: codeEntry(kind === "fence" ? own.slice(1, -1) : own) });
    },
  });
  return pieces;
}

function entryFrom(parts: readonly { text: string }[], separator: string): JournalEntry {
  return entryOf(parts.flatMap(({ text }) => text || []).join(separator));
}

function codeEntry(lines: readonly string[]): JournalEntry {
  const indent = lines.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least),
    ENTRY_BYTES,
  );
  const code = shorten(lines.map((line) => line.slice(indent)).join("\n"), ENTRY_BYTES);
  return { text: oneLine(code), code };
}

/** A template's section that nobody has filled in: its paragraph stands between the heading and an empty list or table. */
function isUnfilled(before?: Block, next?: Block, afterNext?: Block): boolean {
  if (!before || before.level < 2 || !next) return false;
  if (next.kind === "row") return afterNext?.group !== next.group || isBlank(afterNext);
  return next.kind === "item" && !next.text;
}

/** A template's row may come with its number. */
function isBlank(row: Block): boolean {
  return /^[\s|-]*\d*[\s|-]*$/.test(row.text.slice(0, 400));
}
