/** The steps that `undo` can take back: a file for each plan, with a line for each step. */
import {
  appendFileSync,
  existsSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { checksum } from "../../checksum.ts";
import { bestEffort } from "../../error.ts";
import { keyOf } from "../../key.ts";
import { encodeText, encodingOf } from "../../markdown/splice.ts";
import type { JournalFile } from "../journal/read.ts";
import { findMarks } from "../reading/marks.ts";
import { localFile, writableLocalFile } from "./local.ts";
import type { Place } from "./project.ts";

/** Lines of a plan's file were replaced. Marks come and go without a command, so they count for nothing here. */
export interface Rewrite {
  readonly isSideFile: boolean;
  /** Of the text that the command left. */
  readonly checksum: number;
  /** Where the lines that it wrote start, how many they are, and the lines that were there. */
  readonly at: number;
  readonly count: number;
  readonly old: readonly string[];
}

export interface Append {
  readonly journal: JournalFile;
  readonly line: string;
}

export type Step = Rewrite | Append;

const KEPT_STEPS = 50;
const TRIM_AT_BYTES = 256 * 1024;

export function recordRewrite(place: Place, file: string, old: Buffer, saved: Buffer): void {
  if (old.equals(saved)) return;
  const [before, after] = [exactText(old), exactText(saved)];
  const [was, is] = [before.split("\n"), after.split("\n")];
  let [at, tail] = [0, 0];
  const shortest = Math.min(was.length, is.length);
  while (at < shortest && was[at] === is[at]) at++;
  while (at + tail < shortest && was.at(-1 - tail) === is.at(-1 - tail)) tail++;
  const lines = was.slice(at, was.length - tail);
  const written = is.slice(at, is.length - tail);
  if (unmarked(lines.join("\n")) === unmarked(written.join("\n")) && lines.length === written.length) return;
  recordStep(place, {
    isSideFile: file !== place.file,
    checksum: checksum(unmarked(after)),
    at,
    count: written.length,
    old: lines,
  });
}

/** The bytes before a step, or `undefined` if more than marks has changed since. */
export function revert(bytes: Buffer, step: Rewrite): Buffer | undefined {
  const text = exactText(bytes);
  if (checksum(unmarked(text)) !== step.checksum) return undefined;
  const lines = text.split("\n");
  const [start, end] = [step.at, step.at + step.count];
  // A line that the step left alone keeps the marks that it has now.
  const present = new Map(lines.slice(start, end).map((line) => [unmarked(line), line]));
  const restored = step.old.map((line) => present.get(unmarked(line)) ?? line);
  return encodeText(
    [...lines.slice(0, start), ...restored, ...lines.slice(end)].join("\n"),
    encodingOf(bytes),
  );
}

/** The change is made by now, so a failure here costs only the chance to undo it. */
export function recordStep(place: Place, step: Step): void {
  bestEffort(() => {
    const file = writableLocalFile(place.root, historyName(place));
    // In base64 no search of the project turns up old text, held or not.
    appendFileSync(file, `${Buffer.from(JSON.stringify(step)).toString("base64")}\n`);
    if (statSync(file).size > TRIM_AT_BYTES) writeFileSync(file, linesOf(file).slice(-KEPT_STEPS).join(""));
  });
}

/** The latest step, and the way to drop it once it has been taken back. */
export function lastStep(place: Place): { step: Step; drop(): void } | undefined {
  const lines = linesOf(localFile(place.root, historyName(place)));
  // A line that a full disk cut short ends the history.
  const step: Step | undefined = bestEffort(() =>
    JSON.parse(Buffer.from(lines.pop() ?? "", "base64").toString()),
  );
  return (
    step && {
      step,
      drop: () => truncateSync(writableLocalFile(place.root, historyName(place)), lines.join("").length),
    }
  );
}

export function clearHistory(place: Place): void {
  const name = historyName(place);
  if (existsSync(localFile(place.root, name))) bestEffort(() => rmSync(writableLocalFile(place.root, name)));
}

function historyName({ id }: Place): string {
  return `undo-${keyOf(id)}`;
}

function linesOf(file: string): string[] {
  return (existsSync(file) && readFileSync(file, "latin1").match(/.+\n?/g)) || [];
}

/** With its byte-order mark, so that encoding it gives the same bytes. */
function exactText(bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  return encoding === "utf-8"
    ? bytes.toString()
    : new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
}

function unmarked(text: string): string {
  let copied = 0;
  const kept = findMarks(text).map((mark) => {
    const before = text.slice(copied, mark.at);
    copied = mark.at + mark.text.length;
    return before + mark.text.replace(/./g, "");
  });
  return kept.join("") + text.slice(copied);
}
