import { type Span, sliceSpan } from "../../markdown/blocks.ts";
import { plainText } from "../../markdown/inline.ts";

export interface Worded {
  readonly text: string;
  /** Where the text stands. */
  readonly words: Span;
}

export const SEPARATORS = " \t:：|｜—–→-,，";

/** The text between two positions, without the separators and the halves of emphasis that cutting leaves. */
export function tidy(span: Span, start: number, end: number): Worded {
  const { text } = span;
  let first = start;
  let last = end;
  while (first < last && text[first] === " ") first++;
  while (last > first && SEPARATORS.includes(text[last - 1] as string)) last--;
  // A hyphen that is joined to a word, as in `--no-`, is part of it.
  while (last > first && last < end && text[last] === "-") last++;
  const words = sliceSpan(span, first, last);
  if (!text.includes("**")) return { text: plainText(words.text), words };
  return { text: withoutHalves(isInBold(text, first) ? `**${words.text}` : words.text), words };
}

export function isInBold(line: string, at: number): boolean {
  const before = line.slice(0, at);
  return before.includes("**") && before.split("**").length % 2 === 0;
}

function withoutHalves(cut: string): string {
  const kept = cut.replace(/^\*\* ?\*\*[\s:：—–-]*/, "");
  const isOpen = kept.startsWith("**") && kept.split("**").length % 2 === 0;
  const plain = plainText(isOpen ? kept.replace("**", "") : kept);
  return /[:：]\*\*$/.test(kept) ? plain.slice(0, -1) : plain;
}
