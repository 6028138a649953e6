import type { Span } from "../../markdown/blocks.ts";
import { plainText } from "../../markdown/inline.ts";
import { after } from "../../markdown/lines.ts";
import type { Status } from "../model.ts";

/** Where a status is written: between a checkbox's brackets, as an emoji, or as a word. */
export interface Sign extends Span {
  readonly kind: "box" | "symbol" | "word";
  /** Absent for a status field that is empty or in words that we do not know. */
  readonly status?: Status;
  /** A blocker's reason, with the punctuation that sets it off from the word. */
  readonly reason?: Span;
  /** The whole of a remark such as ` (skipped)`, when it says nothing but the status. */
  readonly remark?: Span;
}

const BEFORE_SIGN = /[\s*~`[【]*/y;

/** A ticked box says most, then a word, then an emoji. An empty box says only that the work is not ticked. */
export function statusOf(signs: readonly Sign[]): Status | undefined {
  if (signs.length <= 1) return signs[0]?.status;
  const [box, word] = [saidBy(signs, "box"), saidBy(signs, "word")];
  if (box === "complete") return word === "skipped" ? word : box;
  return word ?? saidBy(signs, "symbol") ?? box;
}

function saidBy(signs: readonly Sign[], kind: Sign["kind"]): Status | undefined {
  return signs.find((sign) => sign.kind === kind && sign.status)?.status;
}

export function reasonOf(signs: readonly Sign[]): string | undefined {
  const reason = signs.find((sign) => sign.reason)?.reason?.text.replace(/^[\s*_`]{0,4}[\s:：,，—–-]+/, "");
  return (reason && plainText(/^[(（](.*)[)）]$/s.exec(reason)?.[1] ?? reason)) || undefined;
}

export function opensWith(line: Span, sign: Sign): boolean {
  const offset = sign.at - line.at;
  return offset >= 0 && offset < line.text.length && offset <= after(BEFORE_SIGN, line.text, 0);
}
