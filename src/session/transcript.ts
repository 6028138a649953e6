import { closeSync, openSync, readSync, statSync } from "node:fs";

/** A host's own log of a conversation, and the strings in it that reveal what no hook reports. */
export interface Transcript {
  /** Absent when the host should have given one and did not. */
  readonly path?: string;
  /** Marks every tool call, so that calls made while hooks were down can be found. */
  readonly toolCall?: string;
  /** Mark outside contact that fires no hook. A host that has these is clean only with a transcript. */
  readonly outside?: readonly string[];
  /** Comes just before the path of a file whose changes the host has shown to the model, unasked. */
  readonly echo?: string;
  /** Mark a command that is still running. */
  readonly background?: readonly string[];
}

export interface Extent {
  readonly size: number;
  readonly bornAt: number;
}

const CHUNK_BYTES = 1024 * 1024;
/** Enough of a line to hold a sign that straddles two reads, and the timestamp in front of it. */
const OVERLAP_BYTES = 256;

export function extentOf(transcript: Transcript | undefined): Extent | undefined {
  const stats = transcript?.path ? statSync(transcript.path, { throwIfNoEntry: false }) : undefined;
  return stats?.isFile() ? { size: stats.size, bornAt: stats.birthtimeMs } : undefined;
}

/** The text between two offsets, in overlapping pieces, so that memory stays flat however much there is. */
export function* piecesOf(path: string, from: number, to: number): Generator<string> {
  if (from >= to) return;
  const fd = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(Math.min(to - from, CHUNK_BYTES) + OVERLAP_BYTES);
    for (let at = from; at < to; at += CHUNK_BYTES) {
      const start = Math.max(0, at - OVERLAP_BYTES);
      yield buffer.toString("latin1", 0, readSync(fd, buffer, 0, Math.min(buffer.length, to - start), start));
    }
  } finally {
    closeSync(fd);
  }
}

/** When the row that holds this position was logged, if it says. */
export function timeOfRow(piece: string, position: number): number | undefined {
  const row = piece.slice(piece.lastIndexOf("\n", position) + 1, position);
  return Date.parse(/^\{"timestamp":"([^"]+)"/.exec(row)?.[1] ?? "") || undefined;
}
