/** One line of Markdown, read from the left. */

/** What a line begins, going by its first characters alone. */
export type Start = "blank" | "text" | "item" | "quote" | "heading" | "rule" | "fence" | "html";

/** A quote or a list item. */
export interface Container {
  /** `>`, or the last character of an item's marker, which the items of one list share. */
  readonly marker: string;
  /** How far an item's content is indented. */
  width: number;
}

/** From this indentation on, a line is code. */
export const CODE_INDENT = 4;

const TAB = 4;
const ITEM = /^(?:[-*+]|\d{1,9}[.)])(?![^ \t])/;
const HEADING = /^#{1,6}(?![^ \t])/;
const RULE = /^(?:(?:-[ \t]*){3,}|(?:\*[ \t]*){3,}|(?:[_<][ \t]*){3,})$/;
const FENCE = /^(?:`{3,}[^`]*$|~{3})/;
/** Any other tag is text, since one such as `<details>` would swallow the Markdown that follows it. */
const HTML = /^<(?:!--|(?:pre|script|style)(?![^ \t>]))/;
const MAY_SLIP = /^(?:[ \t]*(?:-[[*]|•)|#+[^\s#]|[-*+\d.)> \t]{8})/;

export class Line {
  /** What has not been read yet, from its first visible character. */
  rest: string;
  start: Start = "blank";
  private column = 0;
  /** The column at which the content of the innermost container begins. */
  private margin = 0;

  constructor(text: string) {
    this.rest = MAY_SLIP.test(text) ? asMeant(text) : text;
    this.skip(0);
  }

  get indent(): number {
    return this.column - this.margin;
  }

  /** Reads past the containers that the line goes on with, and says how many they are. */
  enter(containers: readonly Container[]): number {
    for (let depth = 0; depth < containers.length; depth++) {
      const { marker, width } = containers[depth] as Container;
      if (marker === ">") {
        if (this.rest[0] !== ">" || this.indent >= CODE_INDENT) return depth;
        this.enterQuote();
      } else {
        if (this.indent < width && this.rest !== "") return depth;
        this.margin += width;
      }
    }
    return containers.length;
  }

  enterQuote(): void {
    const margin = this.column + 2;
    this.skip(1);
    this.margin = Math.min(margin, this.column);
  }

  /** The marker of the item that starts here. */
  marker(): string {
    const { rest } = this;
    return rest[0] === "-" ? "-" : (ITEM.exec(rest)?.[0] as string);
  }

  /** The hashes or backticks that start here. */
  run(): string {
    const { rest } = this;
    let length = 1;
    while (rest[length] === rest[0]) length++;
    return rest.slice(0, length);
  }

  /** Reads past an item's marker, and gives the item's width. */
  enterItem(marker: string): number {
    const nearest = this.column + marker.length + 1;
    const outer = this.margin;
    this.skip(marker.length);
    this.margin = this.rest === "" || this.column - nearest >= CODE_INDENT ? nearest : this.column;
    return this.margin - outer;
  }

  /** Drops some characters, and the space after them. */
  private skip(length: number): void {
    const { rest } = this;
    let column = this.column + length;
    let at = length;
    for (; at < rest.length; at++) {
      const character = rest[at];
      if (character === " ") column++;
      else if (character === "\t") column += TAB - (column % TAB);
      else break;
    }
    this.column = column;
    if (at > 0) this.rest = rest.slice(at);
    this.start = startOf(this.rest);
  }
}

function startOf(text: string): Start {
  if (text === "") return "blank";
  const first = text[0] as string;
  if (first === "#") return HEADING.test(text) ? "heading" : "text";
  if (first === ">") return "quote";
  if (first === "`" || first === "~") return FENCE.test(text) ? "fence" : "text";
  if (first === "<" && HTML.test(text)) return "html";
  // Most lines start with a letter or a box, and need no pattern.
  if (first > "<" && first !== "_") return "text";
  return RULE.test(text) ? "rule" : ITEM.test(text) ? "item" : "text";
}

/** Puts in the space that people leave out after a bullet or hashes, and makes very deep nesting flat. */
function asMeant(line: string): string {
  return line
    .replace(/^([ \t]*)(?:-(?=\[|\*\*)|•)/, "$1- ")
    .replace(/^#{2,6}(?=[^\s#])/, "$& ")
    .replace(/^([ \t]{40})[ \t]+/, "$1")
    .replace(/(?:[-*+][ \t]{1,4}|\d{1,9}[.)][ \t]{1,4}|>[ \t]{0,4}){8,}/g, "- ");
}
