/** Finds lines in a plan's files by their words, without parsing the files. */
import { decodeText, encodingOf } from "../../markdown/splice.ts";
import type { Place } from "../files/project.ts";
import { readAt } from "../files/read.ts";
import { entryOf, type JournalEntry } from "./entries.ts";
import { type JournalFile, withJournal } from "./read.ts";

export interface Query {
  /** Whether text holds every word, in any letter case, and however its accents are encoded. */
  matches(text: string): boolean;
  /** Whether Markdown may, once it is read. */
  mayMatch(markdown: string): boolean;
  /** The lines of Markdown that may. */
  linesIn(markdown: string): string[];
}

const CHUNK_BYTES = 1024 * 1024;

export function queryFor(words: readonly string[]): Query {
  const wanted = words.map(folded);
  // Punctuation may be escaped in a file, so lines are picked out by their runs of letters.
  const runs = (words.join(" ").match(/[^\s!-/:-@[-`{-~]+/g) ?? [""]).sort((a, b) => b.length - a.length);
  const patterns = runs.map((run) => new RegExp(`${run.normalize("NFC")}|${run.normalize("NFD")}`, "i"));
  const mayMatch = (markdown: string) => patterns.every((pattern) => pattern.test(markdown));
  return {
    matches: (text) => wanted.every((word) => folded(text).includes(word)),
    mayMatch,
    linesIn: (markdown) => (mayMatch(markdown) ? markdown.split(/[\r\n]/).filter(mayMatch) : []),
  };
}

function folded(text: string): string {
  return text.normalize("NFC").toLowerCase();
}

/** The latest `room` matches in a journal, latest first. Lines before those are only counted, by `mayMatch`. */
export function searchJournal(
  place: Place,
  name: JournalFile,
  query: Query,
  room: number,
): { entries: JournalEntry[]; leftOut: number } {
  let entries: JournalEntry[] = [];
  let total = 0;
  withJournal(place, name, (fd, size) => {
    for (const chunk of chunksOfLines(fd, size)) {
      const lines = query.linesIn(chunk);
      const latest: JournalEntry[] = [];
      while (latest.length < room && lines.length > 0) {
        const entry = entryOf((lines.pop() as string).replace(/^\s*(?:[-*+]|#+) /, "").trim());
        if (query.matches(`${entry.text} ${entry.source ?? ""}`)) latest.push(entry);
      }
      total += latest.length + lines.length;
      entries = [...latest, ...entries].slice(0, room);
    }
  });
  return { entries, leftOut: total - entries.length };
}

/** Whole lines, about a megabyte at a time, so that memory does not grow with the file. */
function* chunksOfLines(fd: number, size: number): Generator<string> {
  const first = readAt(fd, 0, Math.min(CHUNK_BYTES, size));
  if (size <= CHUNK_BYTES) return yield decodeText(first);
  const decoder = new TextDecoder(encodingOf(first));
  let unfinished = "";
  for (let position = 0; position < size; position += CHUNK_BYTES) {
    const text =
      unfinished +
      decoder.decode(readAt(fd, position, Math.min(CHUNK_BYTES, size - position)), { stream: true });
    const end =
      Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1 ||
      (text.length > CHUNK_BYTES ? text.length : 0);
    yield text.slice(0, end);
    unfinished = text.slice(end);
  }
  yield unfinished;
}
