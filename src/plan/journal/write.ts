import { closeSync, constants, fstatSync, ftruncateSync, openSync, writeFileSync, writeSync } from "node:fs";
import { basename } from "node:path";
import { bestEffort, PlankeepError } from "../../error.ts";
import { asMarkdown, plainText } from "../../markdown/inline.ts";
import { type Encoding, encodeText, encodingOf, lineEndOf } from "../../markdown/splice.ts";
import { FINDINGS_HEAD, PROGRESS_HEAD } from "../editing/template.ts";
import { takeLock } from "../files/lock.ts";
import { FINDINGS_FILE } from "../files/project.ts";
import { readAt } from "../files/read.ts";
import type { Head } from "../files/repository.ts";
import { writing } from "../files/save.ts";
import { type JournalFile, readEnds } from "./read.ts";

const TAIL_BYTES = 4096;
const REMOVABLE_BYTES = 1024 * 1024;
const { O_RDWR, O_APPEND, O_CREAT, O_NOFOLLOW = 0, O_NONBLOCK = 0 } = constants;
const APPENDING = O_APPEND | O_CREAT;

/** Adds what `lines` gives, all or nothing, to the end of a file of any size. `lines` runs inside the lock. */
export function appendLines(file: string, name: JournalFile, lines: () => string): void {
  whileLocked(file, APPENDING, (fd) => append(fd, file, name, lines()));
}

/** Takes out a line that stands near the end, and says whether it was there. */
export function removeLine(file: string, line: string): boolean {
  return whileLocked(file, 0, (fd) => {
    const { size } = fstatSync(fd);
    const start = Math.max(0, size - REMOVABLE_BYTES);
    const tail = readAt(fd, start, size - start);
    const encoding = encodingOf(readAt(fd, 0, 3));
    const forms = ["\r\n", "\n", "\r"].map((lineEnd) => encodeText(line.replace("\n", lineEnd), encoding));
    const bytes = forms.find((form) => tail.includes(form));
    if (!bytes) return false;
    const at = tail.lastIndexOf(bytes);
    writeSync(fd, tail, at + bytes.length, tail.length - at - bytes.length, start + at);
    ftruncateSync(fd, size - bytes.length);
    return true;
  });
}

export function refuseUnlessAppendable(file: string): void {
  writing(file, () => withOpen(file, APPENDING, (fd) => soundEnd(fd, file)));
}

function whileLocked<T>(file: string, flags: number, use: (fd: number) => T): T {
  return writing(file, () => {
    const lock = takeLock(file);
    try {
      return withOpen(file, flags, use);
    } finally {
      lock.release();
    }
  });
}

function withOpen<T>(file: string, flags: number, use: (fd: number) => T): T {
  const fd = openSync(file, flags | O_RDWR | O_NOFOLLOW | O_NONBLOCK);
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

function append(fd: number, file: string, name: JournalFile, lines: string): void {
  const { size, encoding, tail } = soundEnd(fd, file);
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

/** The end of a journal, which is where a merge leaves its markers, unless nothing can safely be added to it. */
function soundEnd(fd: number, file: string): { size: number; encoding: Encoding; tail: string } {
  const { size } = fstatSync(fd);
  const { encoding, tail } = readEnds(fd, size, TAIL_BYTES);
  if (/^=======\r?$[\s\S]*^>>>>>>> /m.test(tail))
    throw new PlankeepError(
      "conflict",
      `${basename(file)} has merge conflict markers.`,
      "Keep the lines of both sides, and delete the markers.",
    );
  // The tail may begin within a character, and a replacement character may really be in the file.
  const isGarbled =
    tail.includes("\ufffd", 4) &&
    !readAt(fd, Math.max(0, size - TAIL_BYTES), TAIL_BYTES).includes(encodeText("\ufffd", encoding));
  if (isGarbled)
    throw new PlankeepError(
      "invalid-text",
      `${basename(file)} is not valid ${encoding.toUpperCase()}, so nothing was written.`,
      "Save it as UTF-8.",
    );
  return { size, encoding, tail };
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
