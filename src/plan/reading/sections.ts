import { type Block, joinSpans, type Span, sliceSpan } from "../../markdown/blocks.ts";
import { readTitle, type Title } from "./title.ts";
import { hasName, type Name } from "./words.ts";

/** A heading and what stands under it. The outermost section is the file, and has no heading. */
export interface Section {
  readonly heading?: Block;
  readonly title: Title;
  readonly level: number;
  readonly parent?: Section;
  /** What comes before the first subsection. */
  readonly blocks: Block[];
  readonly children: Section[];
}

/** A line such as `**Status:** complete`. */
export interface Field {
  readonly block: Block;
  readonly name: string;
  readonly value: Span;
}

/** The level of a paragraph line that serves as a heading, such as `**Phase 2: Build**`. */
export const LINE_LEVEL = 7;

const FIELD =
  /^(?:\[[ xX]\] )?[^\w\u00c0-\u1fff\u3040-\ud7ff`]{0,8}([^:：*`|]{1,32})[*_]{0,2} ?[:：](?:\*\*|__|\*(?= ))?\s*/;

/** Every section in order, the file itself first. */
export function readSections(blocks: readonly Block[]): Section[] {
  let open: Section = { title: { text: "", signs: [] }, level: 0, blocks: [], children: [] };
  const sections = [open];
  for (const block of blocks) {
    const title = headingTitle(block);
    if (!title) {
      open.blocks.push(block);
      continue;
    }
    const level = block.level || LINE_LEVEL;
    let parent = open;
    while (parent.parent && parent.level >= level) parent = parent.parent;
    open = { heading: block, title, level, parent, blocks: [], children: [] };
    parent.children.push(open);
    sections.push(open);
  }
  return sections;
}

export function subsections({ children }: Section): Section[] {
  return children.length === 0 ? [] : children.flatMap((child) => [child, ...subsections(child)]);
}

/** Everything under a heading, the headings of its subsections included. */
export function contentOf(section: Section): readonly Block[] {
  if (section.children.length === 0) return section.blocks;
  return section.blocks.concat(
    section.children.flatMap((child) => [child.heading as Block, ...contentOf(child)]),
  );
}

/** Where a section's content ends. */
export function endOf(section: Section): number {
  return contentOf(section).reduce((end, block) => Math.max(end, block.end), section.heading?.end ?? 0);
}

export function isCalled({ title }: Section, name: Name): boolean {
  return hasName(title.text, name);
}

/** A longer heading is about something, and does not merely name its section. */
export function isShort({ title }: Section): boolean {
  return title.text.length <= 32;
}

export function fieldOf(block: Block): Field | undefined {
  const head = block.kind === "row" ? "" : block.text.slice(0, 80);
  if (!head.includes(":") && !head.includes("：")) return undefined;
  const [lead, name] = FIELD.exec(head) ?? [];
  return lead && name ? { block, name: name.trim(), value: sliceSpan(block, lead.length) } : undefined;
}

/** A list item's line together with those that wrap on from it. */
export function unwrapped(item: Block): Span {
  const [first] = item.children;
  if (first?.kind !== "line") return item;
  const stop = item.children.findIndex(
    (child) => child.kind !== "line" || child.group !== first.group || fieldOf(child),
  );
  return joinSpans([item, ...item.children.slice(0, stop < 0 ? undefined : stop)]);
}

function headingTitle(block: Block): Title | undefined {
  if (block.kind === "heading") return readTitle(block);
  if (block.kind !== "line" || block.parent) return undefined;
  const title = readTitle(block);
  const { label } = title;
  const isSetOff = label && (block.text.includes("**") || /[:：—–-]/.test(label.span.text.slice(-3)));
  return isSetOff && label.series === "phase" ? title : undefined;
}
