/** Changes to a text, carried over to the bytes that it was decoded from. */
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { PlankeepError } from "../error.ts";
import type { Span } from "./blocks.ts";
import { lineEnd, lineStart } from "./lines.ts";

export interface Splice {
  readonly at: number;
  readonly length: number;
  /** Written with `\n`, which becomes the file's own line end. */
  readonly text: string;
  /** It takes out whole lines, with all that is on them. */
  readonly takesLines?: boolean;
}

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

const REPLACEMENT = "\ufffd";

export function replace({ at, text: old }: Span, text: string): Splice {
  return { at, length: old.length, text };
}

export function insert(at: number, text: string): Splice {
  return { at, length: 0, text };
}

/** Takes out the lines from `at` to `end`, with the narrower of the gaps on either side. */
export function cutLines(source: string, at: number, end: number): Splice {
  const start = lineStart(source, at);
  const previous = source.slice(0, start).trimEnd().length;
  const next = source.length - source.slice(end).trimStart().length;
  const [before, after] = [lineEnd(source, previous), lineStart(source, next)];
  const takesGapBefore = next === source.length || (previous > 0 && start - before <= after - end);
  const [from, to] = takesGapBefore ? [previous > 0 ? before : 0, end] : [start, after];
  return { at: from, length: to - from, text: "", takesLines: true };
}

/** The stretch of a text outside which these splices change nothing. */
export function extentOf(splices: readonly Splice[]): { at: number; end: number } {
  return {
    at: splices.reduce((least, { at }) => Math.min(least, at), Number.POSITIVE_INFINITY),
    end: splices.reduce((most, { at, length }) => Math.max(most, at + length), 0),
  };
}

export function encodingOf(bytes: Uint8Array): Encoding {
  return (getBOMEncoding(bytes) as Encoding | null) ?? "utf-8";
}

/** UTF-8, or whatever a byte-order mark says. The mark itself is dropped. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

export function encodeText(text: string, encoding: Encoding): Buffer {
  if (encoding === "utf-8") return Buffer.from(text);
  const littleEndian = Buffer.from(text, "utf16le");
  return encoding === "utf-16le" ? littleEndian : littleEndian.swap16();
}

export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

/** Writing into bytes that are not valid text would leave the file in two encodings. */
export function refuseInvalidText(bytes: Uint8Array, text = decodeText(bytes)): void {
  if (isFaithful(bytes, text)) return;
  throw new PlankeepError(
    "invalid-text",
    `The file is not valid ${encodingOf(bytes).toUpperCase()} text, so nothing was written.`,
    "Save it as UTF-8 and try again.",
  );
}

/** Changes no other byte. */
export function spliceBytes(bytes: Uint8Array, source: string, splices: readonly Splice[]): Buffer {
  refuseInvalidText(bytes, source);
  return encodeLike(bytes, spliceText(source, splices));
}

export function spliceText(source: string, splices: readonly Splice[]): string {
  const lineBreak = lineEndOf(source);
  let [result, copied] = ["", 0];
  for (const { at, length, text } of splices.toSorted((a, b) => a.at - b.at)) {
    result += source.slice(copied, Math.max(at, copied)) + text.replace(/\r?\n/g, lineBreak);
    copied = Math.max(at + length, copied);
  }
  return result + source.slice(copied);
}

/** NUL is what UTF-16 with no byte-order mark looks like. */
function isFaithful(bytes: Uint8Array, text: string): boolean {
  return !text.includes("\0") && (!text.includes(REPLACEMENT) || encodeLike(bytes, text).equals(bytes));
}

function encodeLike(model: Uint8Array, text: string): Buffer {
  return encodeText(getBOMEncoding(model) ? `\ufeff${text}` : text, encodingOf(model));
}
