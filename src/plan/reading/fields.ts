/** Lines of the form `Name: value`, and text that is wrapped over several lines. */
import { type Block, joinSpans, type Span, sliceSpan } from "../../markdown/blocks.ts";
import { plainText } from "../../markdown/inline.ts";
import { isStatusAlone } from "./signs.ts";
import { isName } from "./words.ts";

/** A line such as `**Status:** complete`. */
export interface Field {
  readonly block: Block;
  readonly name: string;
  readonly value: Span;
}

const FIELD =
  /^(?:\[[ xX]\] )?[^\w\u00c0-\u1fff\u3040-\ud7ff`]{0,8}([^:：*`|]{1,32})[*_]{0,2} ?[:：](?:\*\*|__|\*(?= ))?\s*/;
const QUALIFIER = /^(?:phase|current|overall) |^(?:当前|當前|阶段|階段)/i;
const BOX_FIRST = /^\[[ xX]\] /;

export function fieldOf(block: Block): Field | undefined {
  const lead = leadOf(block);
  if (!lead || isWrapped(block)) return undefined;
  return { block, name: (lead[1] as string).trim(), value: sliceSpan(unwrapped(block), lead[0].length) };
}

export function statusFieldOf(block: Block): Field | undefined {
  const field = fieldOf(block);
  if (!field || !namesStatus(field.name)) return undefined;
  // `- [ ] State: pending orders come first` is a task.
  return opensWithBox(block) && !isStatusAlone(plainText(field.value.text)) ? undefined : field;
}

/** A line together with those that wrap on from it. */
export function unwrapped(block: Block): Span {
  if (!block.next) return block;
  const lines = [block];
  for (let line: Block | undefined = block.next; line && isWrapped(line); line = line.next) lines.push(line);
  return joinSpans(lines);
}

export function opensWithBox({ text }: Span): boolean {
  return BOX_FIRST.test(text);
}

/** Whether a line goes on with the one above. Any word with a colon may come first on it, so a field must look like one. */
export function isWrapped(line: Block): boolean {
  const { previous } = line;
  if (!previous || opensWithBox(line)) return false;
  const [lead, name] = leadOf(line) ?? [];
  if (!lead || !name) return true;
  if (/\*\*|__|^[*_\u2300-\u2bff\ud83c-\ud83e]/.test(lead.replace(name, "a"))) return false;
  if (/^[a-z(]|\s\S+\s/.test(name)) return name !== "status";
  return !(namesStatus(name.trim()) || isName(name, "check") || (!line.parent && leadOf(previous)));
}

function namesStatus(name: string): boolean {
  return isName(name, "status") || isName(name.replace(QUALIFIER, ""), "status");
}

function leadOf({ kind, text }: Block): RegExpExecArray | undefined {
  const mayBeField = kind !== "row" && (text.includes(":") || text.includes("："));
  return (mayBeField && FIELD.exec(text)) || undefined;
}
