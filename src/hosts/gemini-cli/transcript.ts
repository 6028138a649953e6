/** What only Gemini CLI's transcript tells (0.72.0). `PreCompress` is no sign: it fires before every request. */
import type { Machine } from "../../machine.ts";
import type { Occurrence } from "../../session/event.ts";
import { extentOf } from "../../session/transcript.ts";
import { conversationFile, readRecord, writeRecord } from "../../state/records.ts";
import { rowsWith } from "../log.ts";
import { fields, items, type Payload, text } from "../payload.ts";

/** What the host logs in the model's name after a summary. */
const AFTER_SUMMARY = "Got it. Thanks for the additional context!";
/** With default settings it compacts once half of the context is used. */
const FULL_TOKENS = 1_048_576 / 2;
const TAIL_BYTES = 128 * 1024;

interface Seen {
  path: string;
  end: number;
  /** The ids of the latest reply, and of the first since the context has been full. */
  latest?: unknown;
  filled?: unknown;
}

/**
 * A full context is compacted before the next request, and text that is added now outlasts that. A compaction
 * that was not foreseen, such as a manual one, is reported afterwards.
 */
export function compactions({ session_id, transcript_path }: Payload, machine: Machine): Occurrence[] {
  const [conversation, path] = [text(session_id), text(transcript_path)];
  const size = extentOf({ path })?.size;
  if (!conversation || !path || !size) return [];
  const file = conversationFile(machine, conversation, "log");
  const known = readRecord<Seen>(file);
  const seen: Seen = known?.path === path && known.end <= size ? { ...known } : { path, end: 0 };
  const { rows, end } = rowsWith('"type":"gemini"', path, seen.end, size - seen.end);

  let isDue = false;
  for (const { id, tokens, content } of rows) {
    if (tokens) {
      const isFull = Number(fields(tokens).input) >= FULL_TOKENS;
      isDue ||= isFull && !seen.filled;
      Object.assign(seen, { latest: id, filled: isFull ? (seen.filled ?? id) : undefined });
    } else if (items(content)[0]?.text === AFTER_SUMMARY) {
      isDue ||= !seen.filled || seen.filled !== seen.latest;
      seen.filled = undefined;
    }
  }
  if (rows.length > 0) writeRecord(file, { ...seen, end });
  return isDue ? [{ kind: "start", source: "compact" }] : [];
}

/** `AfterAgent` also fires after a provider error or an interrupt, which leave a request with no reply. */
export function wasCutShort({ transcript_path }: Payload): boolean {
  const path = text(transcript_path);
  const size = extentOf({ path })?.size;
  if (!path || !size) return false;
  const { rows } = rowsWith('"type":"', path, Math.max(0, size - TAIL_BYTES), TAIL_BYTES);
  const last = rows.findLast(({ type }) => type === "user" || type === "gemini");
  return last?.type === "user" || last?.toolCalls !== undefined;
}
