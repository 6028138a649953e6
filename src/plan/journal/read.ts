/** Reads `findings.md` and `progress.md`, which have no size limit, from the end. */
import { closeSync, constants, fstatSync, openSync } from "node:fs";
import { ifPresent, PlankeepError } from "../../error.ts";
import { type Block, cellsOf, descendants, readBlocks } from "../../markdown/blocks.ts";
import { plainText } from "../../markdown/inline.ts";
import { type Encoding, encodingOf } from "../../markdown/splice.ts";
import { shorten } from "../../shorten.ts";
import { FINDINGS_FILE, type Place, PROGRESS_FILE } from "../files/project.ts";
import { fileInProject, readAt } from "../files/read.ts";

export type JournalFile = typeof FINDINGS_FILE | typeof PROGRESS_FILE;

export interface JournalEntry {
  readonly text: string;
  /** When it was written, in ISO 8601. Only entries that plankeep wrote say. */
  readonly at?: string;
  readonly source?: string;
  /** The heading that it stands under, other than the file's title. */
  readonly heading?: string;
}

export interface Latest {
  /** Oldest first. */
  readonly entries: JournalEntry[];
  /** Whether the file has older ones. */
  readonly more: boolean;
}

const SOURCE = / \(source: (.{1,2000})\)$/;
const TIME = /^(\d{4}-\d\d-\d\dT[\d:.]{5,12}Z) /;
const FENCE = /^ *(?:```|~~~).*/gm;
const FIRST_READ_BYTES = 8 * 1024;
const ENTRY_BYTES = 16 * 1024;
const MOST_READ_BYTES = 2 * 1024 * 1024;

export function latestFindings(place: Place, count: number): Latest {
  return latest(place, FINDINGS_FILE, count);
}

export function latestProgress(place: Place, count: number): Latest {
  return latest(place, PROGRESS_FILE, count);
}

/** Calls `read` with the open file, unless the plan has no such file. */
export function withJournal<T>(
  place: Place,
  name: JournalFile,
  read: (fd: number, size: number) => T,
): T | undefined {
  const file = ifPresent(() => fileInProject(place, name));
  if (!file) return undefined;
  const fd = openSync(file, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  try {
    const stats = fstatSync(fd);
    if (stats.isFile()) return read(fd, stats.size);
    throw new PlankeepError("not-a-file", `${file} is not a regular file.`, "Move it out of the way.");
  } finally {
    closeSync(fd);
  }
}

/** The encoding, which the start of a file tells, and the text of its last bytes. */
export function readEnds(fd: number, size: number, tailBytes: number): { encoding: Encoding; tail: string } {
  const encoding = encodingOf(readAt(fd, 0, 3));
  // An even offset never splits a UTF-16 unit.
  const start = Math.max(0, size - tailBytes - (size % 2));
  return { encoding, tail: new TextDecoder(encoding).decode(readAt(fd, start, size - start)) };
}

/** Reads one entry from its Markdown, without its bullet. */
export function entryOf(markdown: string): JournalEntry {
  const [time = "", at] = TIME.exec(markdown) ?? [];
  const [cited = "", source] = SOURCE.exec(markdown.slice(time.length).slice(-2100)) ?? [];
  const text = shorten(plainText(markdown.slice(time.length, markdown.length - cited.length)), ENTRY_BYTES);
  return { text, ...(at && { at }), ...(source && { source: plainText(source) }) };
}

function latest(place: Place, name: JournalFile, count: number): Latest {
  const read = (fd: number, size: number): Latest => {
    for (let bytes = FIRST_READ_BYTES; ; bytes *= 4) {
      const isCut = size > bytes;
      const entries = entriesIn(readEnds(fd, size, bytes).tail, isCut);
      // The first entry of a cut text may be a fragment, which is still better than nothing.
      if (!isCut || entries.length > count || bytes >= MOST_READ_BYTES) {
        return {
          entries: entries.slice(Math.max(0, entries.length - count)),
          more: isCut || entries.length > count,
        };
      }
    }
  };
  return withJournal(place, name, read) ?? { entries: [], more: false };
}

/** List items, table rows and paragraphs. */
function entriesIn(text: string, isCut: boolean): JournalEntry[] {
  // A fence that is cut open, or was never closed, would hide every later entry.
  const isUnpaired = isCut || (text.match(FENCE)?.length ?? 0) % 2 === 1;
  const blocks = readBlocks(isUnpaired ? text.replace(FENCE, "") : text).filter(({ parent }) => !parent);
  const entries: JournalEntry[] = [];
  let heading: string | undefined;
  for (let index = 0; index < blocks.length; index++) {
    const block = blocks[index] as Block;
    const before = blocks[index - 1];
    if (block.kind === "heading") heading = block.level > 1 ? plainText(block.text) : undefined;
    if (block.kind === "heading" || (block.kind === "row" && before?.group !== block.group)) continue;
    const lines = [block, ...descendants(block)];
    while (block.kind === "line" && blocks[index + 1]?.group === block.group)
      lines.push(blocks[++index] as Block);
    if (block.kind === "line" && isPreamble(block, before, blocks[index + 1])) continue;
    const parts = block.kind === "row" ? cellsOf(block) : lines;
    const entry = entryOf(parts.flatMap(({ text }) => text || []).join(block.kind === "row" ? " — " : " "));
    if (!/^[\d\s—-]*$/.test(entry.text) || entry.at)
      entries.push(heading && !entry.at ? { ...entry, heading } : entry);
  }
  return entries;
}

/** Templates explain each section in a paragraph between its heading and its list or table, or in italics. */
function isPreamble(paragraph: Block, before: Block | undefined, after: Block | undefined): boolean {
  if (/^([*_])[^*_].*\1$/.test(paragraph.text)) return true;
  if (before?.kind !== "heading" || !after) return false;
  return after.kind === "heading"
    ? before.level === 1
    : after.kind === "row" || (after.kind === "item" && !after.text);
}
