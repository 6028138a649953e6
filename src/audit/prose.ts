// Just enough reading of English to tell an order from a mention or a prohibition.

import type { TextFile } from "./text-file.ts";

/** Sentences are cut this far from the word of interest, which keeps the work linear on any input. */
const REACH = 300;

/** The end of a sentence, or a line break that starts a new block. Hard-wrapped lines stay together. */
const BOUNDARY =
  /(?<!\b(?:e\.g|i\.e|etc|\d))[.!?。](?=[*_"”)]*\s)|\n(?![ \t]*[a-z`(])|\n(?=\s*```)|(?<=```\w*)\n/g;

const NEGATION =
  /\b(never|not|no|nor|don['’]t|doesn['’]t|cannot|can['’]t|without|avoid|instead of|rather than|skip|forbid\w*)\b|❌/i;

export interface Sentence {
  readonly before: string;
  readonly after: string;
}

export function sentenceAround(text: string, start: number, end: number): Sentence {
  return {
    before:
      text
        .slice(Math.max(0, start - REACH), start + 1)
        .split(BOUNDARY)
        .at(-1)
        ?.slice(0, -1) ?? "",
    after: text.slice(end, end + REACH).split(BOUNDARY)[0] ?? "",
  };
}

/** Whether the clause that ends with this text is negative. */
export const isNegated = (before: string): boolean =>
  NEGATION.test(before.split(/[;:—|]|,\s(?![A-Z`]|n?or\b)|\bbut\b/).at(-1) ?? "");

/** The line that introduces the list, table or code block at an offset. */
export function leadIn(text: string, offset: number): string {
  const lines = text.slice(Math.max(0, offset - 4 * REACH), offset).split("\n");
  const own = lines.pop() ?? "";
  if (own.startsWith("|")) return lines[lines.findLastIndex((line) => /^\|[\s:|-]+$/.test(line)) - 1] ?? "";
  const line =
    lines.findLast((each) => /:\W*$/.test(each) || !/^\s*([-*+]\s|\d+\.\s|```|$)/.test(each)) ?? "";
  return /:\W*$|^#/.test(line) ? line : "";
}

const fencesIn = new WeakMap<TextFile, { from: number; to: number; language: string }[]>();

/** The language of the code block at an offset, which may be the empty string. */
export function fenceAt(file: TextFile, offset: number): string | undefined {
  const fences =
    fencesIn.get(file) ??
    Array.from(
      file.text.matchAll(/^[ \t]*(`{3,})(\w*)[^`\n]*\n[\s\S]*?(^[ \t]*\1|(?![\s\S]))/gm),
      ({ 0: block, 2: language = "", index }) => ({ from: index, to: index + block.length, language }),
    );
  fencesIn.set(file, fences);
  return fences.find(({ from, to }) => from <= offset && offset < to)?.language;
}

export function quote({ before, after }: Sentence, middle: string): string {
  const words = (text: string) => text.replace(/\*\*|(^|\s)[>#]+|[|"]/g, " ").replace(/\s+/g, " ");
  const [left, right] = [
    words(before)
      .trimStart()
      .replace(/^(-|\d+\.) /, ""),
    words(after).trimEnd(),
  ];
  const head = left.length > 40 ? `…${left.slice(-40).replace(/^\S* /, "")}` : left;
  const tail = right.length > 40 ? `${right.slice(0, 40).replace(/ \S*$/, "")}…` : right;
  return `"${head}${words(middle)}${tail}"`;
}

export function isEnglish(file: TextFile): boolean {
  const commonWords = file.text.match(/\b(the|and|to|of|with|for|is|it|you|when)\b/gi)?.length ?? 0;
  return commonWords >= Math.floor(file.text.length / 400);
}
