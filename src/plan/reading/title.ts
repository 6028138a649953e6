import type { Span } from "../../markdown/blocks.ts";
import { blankComments, plainText } from "../../markdown/inline.ts";
import { after } from "../../markdown/lines.ts";
import type { Sign } from "./sign.ts";
import {
  isStatusAlone,
  readLeadingSigns,
  readPhaseTag,
  readRest,
  readStatusValue,
  type Signed,
} from "./signs.ts";
import { isName } from "./words.ts";

/** The `Phase 2` in `Phase 2: Build`, or its like in another language. */
export interface Label {
  /** `phase` for that word in any language; else the word itself, which is empty in `2. Build`. */
  readonly series: string;
  readonly number: Span;
  /** The whole label and what sets it off from the title. */
  readonly span: Span;
}

export interface Title extends Signed {
  readonly label?: Label;
}

const NUMBER = "\\d{1,4}(?:[.–-]\\d{1,3}){0,3}[A-Za-z]?(?![A-Za-z\\d])|[一二三四五六七八九十零]{1,3}";
const SPELLED =
  "(?<= )(?:[A-Z][–-][A-Z]|[IVX]{1,4}|[A-Z]\\d{0,2}|[Oo]ne|[Tt]wo|[Tt]hree|[Ff]our|[Ff]ive|[Ss]ix|[Ss]even)(?![\\w'])";
const WORD = "[^\\s\\d!-/:-@[-`{-~（：、一二三四五六七八九十]";
const NUMBER_FIRST = new RegExp(`^([第제]? ?)(${NUMBER}) ?(阶段|階段|段階|フェーズ|步|단계)`);
const WORD_FIRST = new RegExp(`^((${WORD}{1,16}(?: đoạn)?)[ \u00a0#_-]{0,2})(${NUMBER}|${SPELLED})`);
const NUMBER_ALONE = /^(\d{1,3}(?:\.\d{1,3})*|[一二三四五六七八九十]{1,3})(?:[.)] |[、．）]|(?<=\.\d+) )/;
const BEFORE_LABEL = /[\s*_~]*(?:\d{4}-\d\d-\d\d )?/y;
const SEPARATOR = /(?:\s*(?:[:：|｜—–·、.)]|--?(?= )))?\s*/y;

/** Reads a line that may name a phase. A label in words that we know is left out of the title. */
export function readTitle(line: Span): Title {
  const signs: Sign[] = [];
  const span = { at: line.at, text: withoutClosingHashes(blankComments(line.text)) };
  const start = readLeadingSigns(span, 0, signs, readPhaseTag);
  const isBoxed = signs[0]?.kind === "box";
  const label = readLabel(span, after(BEFORE_LABEL, span.text, start));
  if (!label || !isKnown(label)) {
    // A box with no label is a task in all but name, and its text may well speak of statuses.
    const { text, words } = readRest(span, start, isBoxed ? "task" : "phase", signs);
    return { text, words, signs, label };
  }
  const labelEnd = label.span.at - span.at + label.span.text.length;
  const signsEnd = readLeadingSigns(span, labelEnd, signs);
  const titleStart = signsEnd + (signsEnd > labelEnd ? separatorLength(span.text.slice(signsEnd)) : 0);
  const rest = span.text.slice(titleStart);
  const isUntitled = isStatusAlone(rest);
  if (isUntitled) signs.push(...readStatusValue({ at: span.at + titleStart, text: rest }));
  const reading = isBoxed && label.series !== "phase" ? "task" : "phase";
  const title = isUntitled ? undefined : readRest(span, titleStart, reading, signs);
  if (title?.text) return { text: title.text, words: title.words, signs, label };
  const name = span.text.slice(label.span.at - span.at, labelEnd).replace(/[\s:：|｜—–·、.)-]{1,9}$/, "");
  return { text: plainText(name), words: { at: label.span.at + name.length, text: "" }, signs, label };
}

export function withoutClosingHashes(heading: string): string {
  return heading.endsWith("#") ? heading.replace(/ #{1,6}$/, "") : heading;
}

export function isKnown({ series }: Label): boolean {
  return series === "" || series === "phase" || isName(series, "step");
}

function readLabel({ at, text }: Span, start: number): Label | undefined {
  const head = text.slice(start, start + 48);
  const label = (series: string, length: number, numberAt: number, number: string): Label => ({
    series: isName(series, "phase") ? "phase" : series.toLowerCase(),
    number: { at: at + start + numberAt, text: number },
    span: { at: at + start, text: head.slice(0, length + separatorLength(head.slice(length))) },
  });
  const counted = NUMBER_FIRST.exec(head);
  if (counted) {
    const { 0: whole, 1: prefix = "", 2: count = "", 3: unit = "" } = counted;
    return label(unit, whole.length, prefix.length, count);
  }
  const named = WORD_FIRST.exec(head);
  if (named) {
    const { 0: whole, 1: lead = "", 2: word = "", 3: number = "" } = named;
    return label(word, whole.length, lead.length, number);
  }
  const [numbered, alone = ""] = NUMBER_ALONE.exec(head) ?? [];
  if (!numbered) return undefined;
  const inner = /^\d/.test(head.slice(numbered.length))
    ? undefined
    : readLabel({ at, text }, start + numbered.length);
  return inner?.series === "phase" ? inner : label("", numbered.length, 0, alone);
}

function separatorLength(text: string): number {
  return after(SEPARATOR, text.slice(0, 12), 0);
}
