/** Changes to a text, carried over to the bytes that it was decoded from. */
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { Span } from "./blocks.ts";

export interface Splice {
  readonly at: number;
  readonly length: number;
  /** Written with `\n`, which becomes the file's own line end. */
  readonly text: string;
}

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

const REPLACEMENT = "\ufffd";

export function replace({ at, text: old }: Span, text: string): Splice {
  return { at, length: old.length, text };
}

export function insert(at: number, text: string): Splice {
  return { at, length: 0, text };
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

/** Copies every byte outside the splices, so that bytes which are not valid text survive too. */
export function spliceBytes(bytes: Uint8Array, source: string, splices: readonly Splice[]): Buffer {
  const encoding = encodingOf(bytes);
  const lineEnd = lineEndOf(source);
  const parts: Uint8Array[] = [];
  let [position, copied] = [0, 0];
  let offset = getBOMEncoding(bytes) ? encodeText("\ufeff", encoding).length : 0;

  function advanceTo(target: number): number {
    const passed = source.slice(position, target);
    offset = encoding === "utf-8" ? afterUtf8(bytes, offset, passed) : offset + 2 * passed.length;
    position = target;
    return offset;
  }

  for (const { at, length, text } of splices.toSorted((a, b) => a.at - b.at)) {
    parts.push(bytes.subarray(copied, advanceTo(Math.max(at, position))));
    parts.push(encodeText(text.replaceAll("\n", lineEnd), encoding));
    copied = advanceTo(Math.max(at + length, position));
  }
  return Buffer.concat([...parts, bytes.subarray(copied)]);
}

/** A replacement character stands for one to three bytes, so each is measured in the bytes themselves. */
function afterUtf8(bytes: Uint8Array, start: number, text: string): number {
  const [first = "", ...rest] = text.split(REPLACEMENT);
  return rest.reduce((offset, valid) => {
    const width = [3, 2].find(
      (size) =>
        offset + size <= bytes.length &&
        Buffer.from(bytes.subarray(offset, offset + size)).toString() === REPLACEMENT,
    );
    return offset + (width ?? 1) + Buffer.byteLength(valid);
  }, start + Buffer.byteLength(first));
}
