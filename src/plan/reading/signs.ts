/** Tells a line's status signs from its text, so that the text stays the same as work moves on. */
import { type Span, sliceSpan } from "../../markdown/blocks.ts";
import { blankComments } from "../../markdown/inline.ts";
import { after } from "../../markdown/lines.ts";
import type { Status } from "../model.ts";
import type { Sign } from "./sign.ts";
import { SEPARATORS, tidy, type Worded } from "./worded.ts";
import { isEverydayWord, isName, statusOfSymbol, statusWordAt } from "./words.ts";

export interface Signed extends Worded {
  readonly signs: Sign[];
}

/** A phase's line is read more freely than a task's, whose text may well speak of statuses. */
export type Reading = "phase" | "task";

const MOST_SIGNS = 6;
const EMOJI =
  "(?:[\\u2300-\\u23ff\\u25a0-\\u27bf\\u2b00-\\u2bff]|[\\ud83c-\\ud83e][\\udc00-\\udfff])\\ufe0f?";
const FIRST_EMOJI = 0x2300;
const SYMBOL = new RegExp(EMOJI, "y");
const SIGN_START = new RegExp(`\`[^\`]+\`|${EMOJI}|[(（[【:：|｜—–→]|(?<= )(?:--?(?= )|\\*|_|[A-Z]{3})`, "g");
const PADDING = /[\s*_~`\u200d]{0,48}/y;
const BOX = /\[( *|[xX✓✔√/~>!-]| [xX] ?|[xX] )\](?![(])/y;
/** A box and words with no punctuation that could mean anything. Nearly every task is one, and is read at a glance. */
const PLAIN_TASK = /^\[[ xX]\] (?![A-Z]{2})[A-Za-z\d](?: ?[A-Za-z\d.'"/`]|(?:-|, ?)(?=[A-Za-z\d])){0,500}$/;
const UNKNOWN_BOX = /^\[[^\s\d\]xX✓✔√/~>!-]\] /;
/** Kiro's way to say that a task may be left out. */
const OPTIONAL = /^\[.\]\\?\* /;
/** The time at which an ExecPlan's task was ticked. */
const STAMP = / *\(\d{4}-\d\d-\d\d(?:(?: +|T)[\d:]+[^()]{0,16})?\) +(?=\S)/y;
const BOXES: Record<string, Status> = {
  "": "pending",
  "!": "blocked",
  "/": "in_progress",
  "~": "in_progress",
  ">": "in_progress",
  "-": "in_progress",
};
const CLOSERS: Record<string, string> = { "(": ")", "（": "）", "[": "]", "【": "】" };
const ALL_PARTS = /all (?:\d+ )?(?:items|tasks|steps|phases) (?:are )?/iy;
const TAG_END = /[*_]{0,2}(?: ?[:：]| [-—–] )/y;
/** What may follow a status word in a remark: a date, a count, or more remarks. */
const AFTER_WORD =
  /[\s*_~`]{0,12}(?:$|[(（[【;；!！✅✔✓]|[.。](?:\s|$)|(?:on |[-—–,，:：@] ?)?\d{2,4}[-/.年]\d)/y;

export function readSigned(line: Span, reading: Reading): Signed {
  if (reading === "task" && PLAIN_TASK.test(line.text)) {
    const words = sliceSpan(line, 4);
    const text = line.text[1] as string;
    return {
      text: words.text,
      words,
      signs: [{ kind: "box", status: BOXES[text.trim()] ?? "complete", at: line.at + 1, text }],
    };
  }
  const signs: Sign[] = [];
  const span = { at: line.at, text: blankComments(line.text) };
  const start = readLeadingSigns(span, 0, signs);
  const { text, words } = readRest(span, start, reading, signs);
  // An array that was pushed to has room for 17, and a large plan would keep thousands of them.
  return { text, words, signs: signs.slice() };
}

/** Reads the signs that stand at a position, and gives the position after them. */
export function readLeadingSigns(span: Span, from: number, signs: Sign[], readWord = readTag): number {
  let start = from;
  for (let count = 0; count < MOST_SIGNS; count++) {
    const at = after(PADDING, span.text, start);
    const end = readBox(span, at, signs) ?? readSymbol(span, at, signs) ?? readWord(span, at, signs);
    if (end === undefined) break;
    start = at === 0 && isOptional(span) ? span.text.indexOf("*", end) + 1 : end;
  }
  if (start > from) return after(STAMP, span.text, start);
  if (from > 0 || span.text[0] !== "[" || !UNKNOWN_BOX.test(span.text)) return start;
  signs.push({ kind: "box", status: "pending", ...sliceSpan(span, 1, 2) });
  return 3;
}

/** Reads the signs that follow a line's text, and gives the text. */
export function readRest(span: Span, start: number, reading: Reading, signs: Sign[]): Worded {
  const { text } = span;
  let textEnd = text.length;
  SIGN_START.lastIndex = start;
  while (signs.length < MOST_SIGNS) {
    const found = SIGN_START.exec(text);
    if (!found) break;
    if (reading === "task" && textEnd === text.length && found[0][0] === "`") continue;
    // Once the text has ended, whatever follows is commentary, and is read freely.
    const end = readRemark(span, found.index, textEnd < text.length ? "phase" : reading, signs);
    if (end === undefined) continue;
    textEnd = Math.min(textEnd, found.index);
    SIGN_START.lastIndex = end;
  }
  return tidy(span, start, textEnd);
}

/** The signs in the value of a status field or cell. There is always one, to write a status into. */
export function readStatusValue(value: Span): Sign[] {
  const whole = wordSign(value, 0, value.text.length);
  if (whole?.text.length === value.text.length) return [whole];
  const signs: Sign[] = [];
  const span = { at: value.at, text: blankComments(value.text).trimEnd() };
  if (offersChoice(span.text)) return [{ kind: "word", at: span.at, text: "" }];
  const start = after(
    ALL_PARTS,
    span.text,
    after(PADDING, span.text, readLeadingSigns(span, 0, signs, readBracket)),
  );
  const word = signs.some(({ kind }) => kind === "word")
    ? undefined
    : wordSign(span, start, span.text.length);
  if (word) return signs.concat(word);
  const percent = /^(\d{1,3}) ?%/.exec(span.text.slice(start, start + 5));
  if (percent) {
    const status = percent[1] === "100" ? "complete" : percent[1] === "0" ? "pending" : "in_progress";
    signs.push({ kind: "word", status, ...sliceSpan(span, start, start + percent[0].length) });
  }
  const isBlank = /^[-—–]?$/.test(span.text);
  return signs.length > 0 ? signs : [{ kind: "word", at: span.at, text: isBlank ? span.text : "" }];
}

export function isOptional({ text }: Span): boolean {
  return (text[3] === "*" || text[4] === "*") && OPTIONAL.test(text);
}

export function isUnknownBox({ kind, text }: Sign): boolean {
  return kind === "box" && text !== " " && UNKNOWN_BOX.test(`[${text}] `);
}

export function mayHaveUnknownBox(text: string): boolean {
  return /\[[^ xX]\]/.test(text);
}

/** Whether a title is no more than a status, as in `Done` or `All items complete.` */
export function isStatusAlone(text: string): boolean {
  const start = after(ALL_PARTS, text, 0);
  const word = statusWordAt(text, start);
  return (
    word !== undefined &&
    (start + word.length === text.length || (start > 0 && text[start + word.length] === "."))
  );
}

/** A template's `Done / Not started`, which nobody has filled in. */
function offersChoice(text: string): boolean {
  if (!text.includes("/") && !text.includes("|")) return false;
  const choices = text
    .split(/[/|]/)
    .map((choice) => choice.replace(/^[^\w\u00c0-\u1fff\u3040-\ud7ff]+|[\s*_`\])]+$/g, ""));
  const statuses = choices.map((choice) => isStatusAlone(choice) && statusWordAt(choice, 0)?.status);
  return statuses.every(Boolean) && new Set(statuses).size > 1;
}

function readBox(span: Span, at: number, signs: Sign[]): number | undefined {
  const end = span.text[at] === "[" ? after(BOX, span.text, at) : at;
  if (end === at) return undefined;
  const text = span.text.slice(at + 1, end - 1);
  signs.push({ kind: "box", status: BOXES[text.trim()] ?? "complete", at: span.at + at + 1, text });
  return end;
}

/** Any emoji is left out of the text. One that leads a status word changes along with the word. */
function readSymbol(span: Span, at: number, signs: Sign[]): number | undefined {
  const end = span.text.charCodeAt(at) >= FIRST_EMOJI ? after(SYMBOL, span.text, at) : at;
  if (end === at) return undefined;
  const symbol = sliceSpan(span, at, end);
  const status = statusOfSymbol(symbol.text) ?? standingWord(span.text, after(PADDING, span.text, end));
  if (status) signs.push({ kind: "symbol", status, ...symbol });
  return end;
}

/** `[done] text` or `DONE: text`. */
function readTag(span: Span, at: number, signs: Sign[]): number | undefined {
  const isShouted = !/[a-z]/.test(span.text.slice(at, at + 2));
  return isShouted ? readPhaseTag(span, at, signs) : readBracket(span, at, signs);
}

/** Also `Done: text`, `done - text` and a status in a code span, with which a task's own text could begin. */
export function readPhaseTag(span: Span, at: number, signs: Sign[]): number | undefined {
  if (CLOSERS[span.text[at] ?? ""]) return readBracket(span, at, signs);
  const word = wordSign(span, at, at);
  if (!word) return undefined;
  const end = at + word.text.length;
  const tagEnd =
    span.text[at - 1] === "`" && span.text[end] === "`" ? end + 1 : after(TAG_END, span.text, end);
  if (tagEnd === end) return undefined;
  signs.push(word);
  return tagEnd;
}

/** `(done)`, `[✅ complete, 12 tests]`, `(Status: pending)` or `(blocked: why)`. */
function readBracket(span: Span, at: number, signs: Sign[]): number | undefined {
  const { text } = span;
  if (!CLOSERS[text[at] ?? ""]) return undefined;
  const found: Sign[] = [];
  const opened = afterStatusName(text, after(PADDING, text, at + 1));
  const start = after(PADDING, text, readSymbol(span, opened, found) ?? opened);
  const word = statusWordAt(text, start);
  if (!word && found.length === 0) return undefined;
  const wordEnd = after(PADDING, text, start + (word?.length ?? 0));
  const close = closerOf(text, at);
  if (close === undefined || text[close + 1] === "(") return undefined;
  const goesOn = /^(?:[\d,，;；:：—–-]|on \d|by |in [\da-f]{4})/.test(text.slice(wordEnd, wordEnd + 8));
  const listsStatuses = word?.status !== "blocked" && statusWordAt(text, after(PADDING, text, wordEnd + 1));
  if (wordEnd < close && !(word?.status === "blocked" || (goesOn && !listsStatuses))) return undefined;
  const sign = wordSign(span, start, close);
  const isBare = found.length === 0 && start === at + 1 && (sign?.reason || wordEnd === close);
  const remark =
    isBare && text[at - 1] === " " && text[at] === "("
      ? sliceSpan(span, text.slice(0, at).trimEnd().length, close + 1)
      : undefined;
  signs.push(...found, ...(sign ? [{ ...sign, remark }] : []));
  return close + 1;
}

/** Reads a status that follows some text, if one starts here, and gives the position after it. */
function readRemark(span: Span, at: number, reading: Reading, signs: Sign[]): number | undefined {
  const { text } = span;
  const first = text[at] as string;
  const found: Sign[] = [];
  const accept = (end: number) => {
    signs.push(...found);
    return end;
  };
  if (CLOSERS[first]) {
    const end = (text[at - 1] === " " ? readBox(span, at, found) : undefined) ?? readBracket(span, at, found);
    const isText =
      reading === "task" && found.length === 1 && isEverydayWord(found[0]?.text ?? "") && !found[0]?.reason;
    return end !== undefined && !isText && endsText(text, end) ? accept(end) : undefined;
  }
  const symbolEnd = readSymbol(span, at, found);
  const isSeparator = SEPARATORS.includes(first);
  const lead = symbolEnd ?? (isSeparator ? at + (text[at + 1] === first ? 2 : 1) : at);
  const start = afterStatusName(text, after(PADDING, text, lead));
  if (standingWord(text, start)) {
    const word = wordSign(span, start, text.length) as Sign;
    const isShouted = word.text === word.text.toUpperCase();
    const isPlain = symbolEnd === undefined && !isSeparator;
    if (
      isPlain &&
      (reading === "task" ? !(isShouted && first === "*") : first === word.text[0] && !isShouted)
    )
      return undefined;
    // In `Add order state: shipped` the last word belongs to the task.
    const isText = ":：→".includes(first) || (isEverydayWord(word.text) && !word.reason);
    if (reading === "task" && isText && symbolEnd === undefined && !/^[A-Z]{3}/.test(word.text))
      return undefined;
    found.push(word);
    return accept(word.reason ? text.length : start + word.text.length);
  }
  if (symbolEnd === undefined) return undefined;
  return endsText(text, symbolEnd) || (reading === "phase" && found.length > 0)
    ? accept(symbolEnd)
    : undefined;
}

/** The status that a word at this position states, unless the word is part of a sentence. */
function standingWord(text: string, start: number): Status | undefined {
  const word = statusWordAt(text, start);
  if (!word) return undefined;
  const end = start + word.length;
  AFTER_WORD.lastIndex = end;
  const givesReason =
    word.status === "blocked" && /^[*_`]{0,2}(?:[:：]| [-—–] | by | on )/.test(text.slice(end, end + 6));
  return AFTER_WORD.test(text) || givesReason || after(SYMBOL, text, end + 1) > end + 1
    ? word.status
    : undefined;
}

function wordSign(span: Span, start: number, limit: number): Sign | undefined {
  const word = statusWordAt(span.text, start);
  if (!word) return undefined;
  const end = start + word.length;
  const reason = word.status === "blocked" ? reasonAfter(span, start, end, limit) : undefined;
  return {
    kind: "word",
    status: word.status,
    at: span.at + start,
    text: span.text.slice(start, end),
    reason,
  };
}

function reasonAfter(span: Span, start: number, end: number, limit: number): Span | undefined {
  const rest = span.text.slice(end, limit).trimEnd();
  // Emphasis that opens before the word closes either straight after it or after the reason.
  const emphasis = /[*_`]{0,2}$/.exec(span.text.slice(Math.max(0, start - 2), start))?.[0] ?? "";
  const from = rest.search(/[^*_`]|$/);
  const to = from === 0 && rest.endsWith(emphasis) ? rest.length - emphasis.length : rest.length;
  return from < to ? sliceSpan(span, end + from, end + to) : undefined;
}

/** Whether no word of the text comes straight after this position. */
function endsText(text: string, position: number): boolean {
  const next = after(PADDING, text, position);
  return (
    /^(?:$|[(（[【:：|｜—–.。,，;；!-]|\d{2,4}[-/.]\d)/.test(text.slice(next, next + 6)) ||
    after(SYMBOL, text, next) > next
  );
}

function afterStatusName(text: string, start: number): number {
  const colon = text.slice(start, start + 14).search(/[:：]/);
  const isNamed = colon > 0 && isName(text.slice(start, start + colon).replaceAll("*", ""), "status");
  return isNamed ? after(PADDING, text, start + colon + 1) : start;
}

/** The search is bounded, so that a line full of open brackets is read in linear time. */
function closerOf(text: string, at: number): number | undefined {
  const opener = text[at] as string;
  let depth = 0;
  for (let index = at; index < text.length && depth < MOST_SIGNS; index++) {
    if (text[index] === opener) depth++;
    else if (text[index] === CLOSERS[opener] && --depth === 0) return index;
  }
  return undefined;
}
