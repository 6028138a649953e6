import type { Block, Span } from "../../markdown/blocks.ts";
import type { CheckLine } from "./check-line.ts";
import type { Field } from "./fields.ts";
import { type Sign, statusOf } from "./sign.ts";
import type { Label, Title } from "./title.ts";
import type { Worded } from "./worded.ts";

/** A phase or a task as its file lays it out. `ids.ts` fills in the id, and takes it off the text. */
export interface Item {
  id: string;
  text: string;
  /** Where the text stands, without label and signs. */
  words: Span;
  label?: Label;
  /** What `ids.ts` has found at the start of a task's words, once it has looked. */
  numbering?: Numbering | null;
  /** The id is written in the file. */
  hasOwnId: boolean;
  /** The heading, list item or table row. */
  readonly block: Block;
  /** Where a remark such as `(skipped)` can go. */
  readonly line: Span;
  /** The signs that state its status. */
  readonly signs: readonly Sign[];
  /** Signs that repeat it, as in a heading above a status field. Edits keep them in step. */
  readonly echoes: readonly Sign[];
  readonly statusField?: Field;
  /** Other listings of the same phase, as in an overview. */
  readonly repeats: readonly Item[];
  readonly content: readonly Block[];
  readonly tasks: readonly Item[];
  readonly checks: readonly CheckLine[];
  /** Where its content ends. */
  readonly end: number;
}

/** A label that may be an id, and a task's words with and without it. */
export interface Numbering {
  readonly label: Label;
  readonly whole: Worded;
  readonly rest: Worded;
}

export const NONE: readonly never[] = [];

/** Every item has every key, in one order, which keeps a large plan quick to read. */
export function itemOf(block: Block, line: Span, title: Title, parts?: Partial<Item>): Item {
  return {
    id: "",
    text: title.text,
    words: title.words,
    label: title.label,
    numbering: undefined,
    hasOwnId: false,
    block,
    line,
    signs: parts?.signs ?? title.signs,
    echoes: parts?.echoes ?? NONE,
    statusField: parts?.statusField,
    repeats: NONE,
    content: parts?.content ?? NONE,
    tasks: parts?.tasks ?? NONE,
    checks: parts?.checks ?? NONE,
    end: parts?.end ?? block.end,
  };
}

export function statesProgress({ signs, tasks }: Item): boolean {
  return tasks.length > 0 || statusOf(signs) !== undefined;
}

export function statesNothing({ signs, echoes }: Item): boolean {
  return !signs.some(({ status }) => status) && !echoes.some(({ status }) => status);
}
