import { closeSync, constants, fstatSync, openSync, writeFileSync } from "node:fs";
import { asMarkdown, plainText } from "../../markdown/inline.ts";
import { encodeText, lineEndOf } from "../../markdown/splice.ts";
import { FINDINGS_HEAD, PROGRESS_HEAD } from "../editing/template.ts";
import { FINDINGS_FILE, type Place } from "../files/project.ts";
import { writableFile, writing } from "../files/save.ts";
import { type JournalFile, readEnds } from "./read.ts";

export interface Journal {
  append(now: number, text: string, source?: string): void;
  close(): void;
}

const TAIL_BYTES = 512;
const { O_RDWR, O_APPEND, O_CREAT, O_NOFOLLOW = 0, O_NONBLOCK = 0 } = constants;

/** Each entry is one appending write, so writers need no lock and the file's size does not matter. */
export function openJournal(place: Place, name: JournalFile): Journal {
  const file = writableFile(place, name);
  const fd = writing(file, () => openSync(file, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK));
  return {
    append(now, text, source) {
      const { encoding, tail } = readEnds(fd, fstatSync(fd).size, TAIL_BYTES);
      const lineEnd = lineEndOf(tail.slice(1));
      const lead = tail
        ? separatorAfter(tail)
        : `${name === FINDINGS_FILE ? FINDINGS_HEAD : PROGRESS_HEAD}\n`;
      const lines = (lead + journalLine(now, text, source)).replaceAll("\n", lineEnd);
      writing(file, () => writeFileSync(fd, encodeText(lines, encoding)));
    },
    close: () => closeSync(fd),
  };
}

export function appendToJournal(
  place: Place,
  name: JournalFile,
  now: number,
  text: string,
  source?: string,
): void {
  const journal = openJournal(place, name);
  try {
    journal.append(now, text, source);
  } finally {
    journal.close();
  }
}

export function journalLine(now: number, text: string, source?: string): string {
  const time = new Date(now).toISOString().replace(/\.\d+/, "");
  const said = asMarkdown(text, (markdown) =>
    markdown.includes("(source: ") ? undefined : plainText(markdown),
  );
  return `- ${time} ${said}${source ? ` (source: ${asMarkdown(source)})` : ""}\n`;
}

/** Ends the last line, and sets a list apart from a paragraph or a table above it. */
function separatorAfter(tail: string): string {
  const [last = "", before = ""] = tail.split(/\r\n?|\n/).reverse();
  const isSetApart = /^(?:\s*[-*] |$)/.test(last || before);
  return (last ? "\n" : "") + (isSetApart ? "" : "\n");
}
