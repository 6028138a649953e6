/** The comments that say that a line's text is held. */
import { type Span, spanEnd } from "../../markdown/blocks.ts";

/** A plain mark covers its whole line. The others cover only a blocker's reason, or the plan's name. */
export type Scope = "line" | "reason" | "name";

/** Its span takes in the space before it. */
export interface Mark extends Span {
  readonly scope: Scope;
}

/** A mark within a code span, as in a check's command, is only text. A rewrapped one may cross a line end. */
const CODE_OR_MARK =
  /(?<![`\\])(`{1,9})(?!`).*?(?<!`)\1(?!`)| ?<!--[ \t\r\n]*held(?::[ \t\r\n]*(reason|name))?[ \t\r\n]*-->/g;

export function markFor(scope: Scope): string {
  return scope === "line" ? " <!-- held -->" : ` <!-- held: ${scope} -->`;
}

export function findMarks(source: string): Mark[] {
  if (!/<!--\s*held/.test(source)) return [];
  const marks: Mark[] = [];
  for (const { 0: text, 1: code, 2: scope = "line", index } of source.matchAll(CODE_OR_MARK))
    if (!code) marks.push({ at: index, text, scope: scope as Scope });
  return marks;
}

/** Puts spaces where the marks were, so that offsets still hold. */
export function withoutMarks(source: string, marks: readonly Mark[]): string {
  let copied = 0;
  const parts = marks.map((mark) => {
    const before = source.slice(copied, mark.at);
    copied = spanEnd(mark);
    return before + (/[\r\n]/.test(mark.text) ? mark.text.replace(/./g, " ") : " ".repeat(mark.text.length));
  });
  return parts.join("") + source.slice(copied);
}
