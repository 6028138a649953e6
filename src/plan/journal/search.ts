import { encodingOf } from "../../markdown/splice.ts";
import { loadPlan } from "../files/load.ts";
import { FINDINGS_FILE, type Place } from "../files/project.ts";
import { readAt } from "../files/read.ts";
import { entryOf, type JournalEntry } from "./entries.ts";
import { withJournal } from "./read.ts";

export interface Match extends JournalEntry {
  readonly kind: "finding" | "decision" | "error";
}

const CHUNK_BYTES = 1024 * 1024;

/** A plan's decisions, errors and lines of findings that hold every word, in any letter case. Oldest first. */
export function searchPlan(place: Place, words: readonly string[], found: (match: Match) => void): void {
  const wanted = words.map((word) => word.toLowerCase());
  const offer = (match: Match) => {
    const said = `${match.text} ${match.source ?? ""}`.toLowerCase();
    if (wanted.every((word) => said.includes(word))) found(match);
  };
  // Punctuation may be escaped in the file, so lines are first picked out by their runs of letters.
  const runs = (words.join(" ").match(/[^\s!-/:-@[-`{-~]+/g) ?? [""]).sort((a, b) => b.length - a.length);
  const patterns = runs.map((run) => new RegExp(run, "i"));
  const mayMatch = (text: string) => patterns.every((pattern) => pattern.test(text));

  withJournal(place, FINDINGS_FILE, (fd, size) => {
    for (const lines of chunksOfLines(fd, size)) {
      if (!mayMatch(lines)) continue;
      for (const line of lines.split(/[\r\n]/)) {
        if (mayMatch(line))
          offer({ kind: "finding", ...entryOf(line.replace(/^\s*(?:[-*+]|#+) /, "").trim()) });
      }
    }
  });
  const { decisions, errors } = loadPlan(place);
  for (const { text } of decisions) offer({ kind: "decision", text });
  for (const { text } of errors) offer({ kind: "error", text });
}

/** Whole lines, about a megabyte at a time, so that memory does not grow with the file. */
function* chunksOfLines(fd: number, size: number): Generator<string> {
  const decoder = new TextDecoder(encodingOf(readAt(fd, 0, 3)));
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
