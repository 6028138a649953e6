import { closeSync, constants, fstatSync, ftruncateSync, openSync, writeFileSync } from "node:fs";
import { bestEffort } from "../../error.ts";
import { asMarkdown, plainText } from "../../markdown/inline.ts";
import { encodeText, lineEndOf } from "../../markdown/splice.ts";
import { FINDINGS_HEAD, PROGRESS_HEAD } from "../editing/template.ts";
import { takeLock } from "../files/lock.ts";
import { FINDINGS_FILE } from "../files/project.ts";
import type { Head } from "../files/repository.ts";
import { writing } from "../files/save.ts";
import { type JournalFile, readEnds } from "./read.ts";

const TAIL_BYTES = 512;
const { O_RDWR, O_APPEND, O_CREAT, O_NOFOLLOW = 0, O_NONBLOCK = 0 } = constants;

/** Adds what `lines` gives, all or nothing, to the end of a file of any size. `lines` runs inside the lock. */
export function appendLines(file: string, name: JournalFile, lines: () => string): void {
  writing(file, () => {
    const lock = takeLock(file);
    try {
      withOpen(file, (fd) => append(fd, name, lines()));
    } finally {
      lock.release();
    }
  });
}

export function refuseUnlessAppendable(file: string): void {
  writing(file, () => withOpen(file, () => undefined));
}

function withOpen(file: string, use: (fd: number) => void): void {
  const fd = openSync(file, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK);
  try {
    use(fd);
  } finally {
    closeSync(fd);
  }
}

function append(fd: number, name: JournalFile, lines: string): void {
  const { size } = fstatSync(fd);
  const { encoding, tail } = readEnds(fd, size, TAIL_BYTES);
  const head = name === FINDINGS_FILE ? FINDINGS_HEAD : PROGRESS_HEAD;
  const lead = tail ? lines && separatorAfter(tail) : head + (lines && "\n");
  try {
    writeFileSync(fd, encodeText((lead + lines).replaceAll("\n", lineEndOf(tail.slice(1))), encoding));
  } catch (error) {
    // Half an entry, as a full disk leaves it, would be read as a whole one.
    bestEffort(() => ftruncateSync(fd, size));
    throw error;
  }
}

export function journalLine(now: number, text: string, source?: string, head: Head = {}): string {
  const time = new Date(now).toISOString().replace(/\.\d+/, "");
  const said = asMarkdown(`${time} ${text}`, (markdown) =>
    /\((?:source|git): /.test(markdown) ? undefined : plainText(markdown),
  );
  const where = [head.branch && asMarkdown(head.branch), head.commit && `@${head.commit}`]
    .filter(Boolean)
    .join(" ");
  return `- ${said}${source ? ` (source: ${asMarkdown(source)})` : ""}${where && ` (git: ${where})`}\n`;
}

/** Ends the last line, and sets a list apart from a paragraph or a table above it. */
function separatorAfter(tail: string): string {
  const [last = "", before = ""] = tail.split(/\r\n?|\n/).reverse();
  const isSetApart = /^(?:\s*[-*] |$)/.test(last || before);
  return (last ? "\n" : "") + (isSetApart ? "" : "\n");
}
