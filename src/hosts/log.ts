import { closeSync, openSync, readSync } from "node:fs";
import { bestEffort } from "../error.ts";
import { fields, type Payload } from "./payload.ts";

/**
 * The rows that hold `sign`, among the whole lines in a stretch of a host's JSON Lines log, and where those lines end.
 * A log that cannot be read has none.
 */
export function rowsWith(
  sign: string,
  path: string,
  from: number,
  length: number,
): { rows: Payload[]; end: number } {
  const bytes = bestEffort(() => readStretch(path, from, length)) ?? Buffer.alloc(0);
  const whole = bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
  const lines = whole.includes(sign) ? whole.toString().split("\n") : [];
  return { rows: lines.filter((line) => line.includes(sign)).map(fields), end: from + whole.length };
}

function readStretch(path: string, from: number, length: number): Buffer {
  const fd = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(fd, buffer, 0, length, from));
  } finally {
    closeSync(fd);
  }
}
