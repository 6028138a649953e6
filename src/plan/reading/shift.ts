/** Moves what was read of a section to where an edit above it has pushed its text. */
import type { Block, Span } from "../../markdown/blocks.ts";
import type { Mutable } from "../model.ts";
import type { Item } from "./item.ts";
import type { Section } from "./sections.ts";
import type { Sign } from "./sign.ts";
import type { Title } from "./title.ts";

export function shiftSection({ heading, title, blocks, item }: Section, by: number): void {
  const spans: Mutable<Span>[] = [];

  function addSign(sign: Sign): void {
    spans.push(sign);
    if (sign.reason) spans.push(sign.reason);
    if (sign.remark) spans.push(sign.remark);
  }

  function addTitle({ words, label, signs }: Title | Item): void {
    spans.push(words);
    if (label) spans.push(label.span, label.number);
    signs.forEach(addSign);
  }

  function addBlock(block: Mutable<Block>): void {
    spans.push(block);
    block.group += by;
    block.end += by;
    if (block.tail !== undefined) block.tail += by;
  }

  function addItem(each: Mutable<Item>): void {
    addTitle(each);
    spans.push(each.line);
    each.end += by;
    if (each.numbering) {
      const { label, whole, rest } = each.numbering;
      spans.push(label.span, label.number, whole.words, rest.words);
    }
    each.echoes.forEach(addSign);
    if (each.statusField) spans.push(each.statusField.value);
    for (const { line, commandSpan, resultSpan } of each.checks) spans.push(line, commandSpan, resultSpan);
    each.tasks.forEach(addItem);
  }

  addBlock(heading as Block);
  blocks.forEach(addBlock);
  addTitle(title);
  if (item) addItem(item);
  // One span may be listed twice, so all are read before any is written.
  const offsets = spans.map(({ at }) => at + by);
  spans.forEach((span, index) => {
    span.at = offsets[index] as number;
  });
}
