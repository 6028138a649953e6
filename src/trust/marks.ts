/** A held entry carries a mark, so that git takes its label wherever it takes the text. */
import { statSync, utimesSync } from "node:fs";
import { bestEffort } from "../error.ts";
import type { Machine } from "../machine.ts";
import { setMarks } from "../plan/editing/held-marks.ts";
import type { Place } from "../plan/files/project.ts";
import { readAt } from "../plan/files/read.ts";
import { rewriteFile, writableFile } from "../plan/files/save.ts";
import { type JournalFile, withJournal } from "../plan/journal/read.ts";
import { appendLines } from "../plan/journal/write.ts";
import type { Entry } from "../plan/reading/entries.ts";
import { type Document, documentOf, MARK } from "./documents.ts";
import { type Labelled, labelEntries } from "./evidence.ts";
import { addLabels } from "./labels.ts";
import { glanceAt, lastSeen } from "./seen.ts";
import { inheritance, suspicionOf } from "./suspicion.ts";
import { mayHold } from "./view.ts";

const CHUNK_BYTES = 1024 * 1024;

export function needsMark({ label, marked, markable }: Labelled): boolean {
  return label !== "trusted" && markable && (marked || !label.isPrivate);
}

/** What a command is about to save, with its marks. It needs only to read private state, so it works in a sandbox. */
export function withMarks(machine: Machine, place: Place, file: string, bytes: Buffer): Buffer {
  const document = documentOf(place, file, bytes);
  if (!mayHold(machine, place, [document])) return bytes;
  const entries = labelEntries(machine, place, document, { isUnsaved: true });
  if (machine.caller?.kind === "person") {
    // No hook could tell later who typed it. If this fails, it is merely held.
    const keys = entries
      .filter(({ label, stored }) => label === "trusted" && stored !== label)
      .map(({ key }) => key);
    bestEffort(() => addLabels(machine, place.root, "trusted", keys));
  }
  return marking(bytes, document, entries);
}

/** Marks a file as it lies. It gives way to any edit that has come since `document` was read. */
export function markFile(place: Place, document: Document, entries: readonly Labelled[]): void {
  const file = writableFile(place, document.file);
  quietly(file, () =>
    rewriteFile(file, (found) => {
      if (!found || documentOf(place, document.file, found).text !== document.text)
        throw new Error("It has changed.");
      return { bytes: marking(found, document, entries) };
    }),
  );
}

export function markJournal(place: Place, name: JournalFile): void {
  const file = writableFile(place, name);
  quietly(file, () => appendLines(file, name, () => `${MARK}\n`));
}

/** Keeps a file's time. A host that saw it move would show the model the changed lines, and so repeat the held text. */
function quietly(file: string, mark: () => void): void {
  const { atime, mtimeMs } = statSync(file);
  mark();
  utimesSync(file, atime, mtimeMs / 1000);
}

/** Findings and logs are never recited, so one mark covers a whole file. */
export function withJournalMark(machine: Machine, place: Place, name: JournalFile, lines: string): string {
  const hold = lines === "" ? undefined : suspicionOf(machine, place.root, machine.now());
  return hold && !hold.isPrivate && !lines.endsWith(`${MARK}\n`) && !hasMark(place, name)
    ? `${lines}${MARK}\n`
    : lines;
}

/** It may have changed since a hook last looked, or never have been looked at. */
export function isJournalHeld(machine: Machine, place: Place, name: JournalFile): boolean {
  const [seen, glance] = [lastSeen(machine, place), glanceAt(place)];
  const isSuspect = () =>
    seen?.stamps[name] !== glance.stamps[name] && suspicionOf(machine, place.root, glance.changedAt[name]);
  return Boolean(
    seen?.heldJournals.includes(name) ||
      inheritance(machine, place, glance, seen).hold ||
      isSuspect() ||
      hasMark(place, name),
  );
}

export function hasMark(place: Place, name: JournalFile): boolean {
  // Less its last byte, the UTF-16 form is found in either byte order.
  const forms = [Buffer.from(MARK), Buffer.from(MARK, "utf16le").subarray(0, -1)];
  const scan = (fd: number, size: number) => {
    for (let at = 0; at < size; at += CHUNK_BYTES) {
      const chunk = readAt(fd, at, Math.min(size - at, CHUNK_BYTES + 2 * MARK.length));
      if (forms.some((form) => chunk.includes(form))) return true;
    }
    return false;
  };
  return withJournal(place, name, scan) ?? false;
}

function marking(bytes: Buffer, { options }: Document, entries: readonly Labelled[]): Buffer {
  if (entries.every((entry) => entry.marked === needsMark(entry))) return bytes;
  const nameOf = ({ role, id, text }: Entry) => `${role} ${id} ${text}`;
  const wanted = new Set(entries.filter(needsMark).map(nameOf));
  return Buffer.from(setMarks(bytes, options, (entry) => wanted.has(nameOf(entry))));
}
