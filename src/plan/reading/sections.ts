import type { Block } from "../../markdown/blocks.ts";
import type { Item } from "./item.ts";
import { readTitle, type Title } from "./title.ts";
import { hasName, mentions, type Name } from "./words.ts";

/** A heading and what stands under it. The outermost section is the file, and has no heading. */
export interface Section {
  readonly heading?: Block;
  readonly title: Title;
  readonly level: number;
  parent?: Section;
  /** What comes before the first subsection. */
  readonly blocks: readonly Block[];
  children: Section[];
  /** Its reading as a phase, which is kept unless it has subsections. */
  item?: Item;
}

/** The level of a paragraph line that serves as a heading, such as `**Phase 2: Build**`. */
export const LINE_LEVEL = 7;

/** Every section in order, the file itself first. */
export function readSections(blocks: readonly Block[]): Section[] {
  const sections: Section[] = [];
  let heading: Block | undefined;
  let title: Title = { text: "", words: { at: 0, text: "" }, signs: [] };
  let start = 0;
  const close = (stop: number) => {
    const level = heading ? heading.level || LINE_LEVEL : 0;
    const own = blocks.slice(start, stop);
    sections.push({ heading, title, level, parent: undefined, blocks: own, children: [], item: undefined });
  };
  blocks.forEach((block, index) => {
    const next = headingTitle(block);
    if (!next) return;
    close(index);
    heading = block;
    title = next;
    start = index + 1;
  });
  close(blocks.length);
  return nest(sections);
}

/** Puts each section under the nearest one above it that has a lower level. */
export function nest(sections: Section[]): Section[] {
  let open: Section | undefined;
  sections.forEach((section) => {
    while (open && open.level >= section.level) open = open.parent;
    if (section.children.length > 0) section.children = [];
    section.parent = open;
    open?.children.push(section);
    open = section;
  });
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

/** Where a section's content ends, code and comments included. */
export function endOf(section: Section): number {
  return contentOf(section).reduce(furthest, section.heading ? furthest(0, section.heading) : 0);
}

function furthest(at: number, { end, tail = 0 }: Block): number {
  return Math.max(at, end, tail);
}

export function isCalled({ title }: Section, name: Name): boolean {
  return hasName(title.text, name);
}

/** A longer heading is about something, and does not merely name its section. */
export function isShort({ title }: Section): boolean {
  return title.text.length <= 32;
}

/** The outermost headings over certain blocks. A heading over all of them only introduces them. */
export function holders([file]: readonly Section[], isWanted: (block: Block) => boolean): Section[] {
  const within = ({ children }: Section) => children.filter((child) => contentOf(child).some(isWanted));
  let found = within(file as Section);
  for (let [only] = found; found.length === 1 && only && !only.blocks.some(isWanted); [only] = found) {
    if (only.title.label?.series === "phase" && only.level > 1) break;
    found = within(only);
  }
  return found;
}

function headingTitle(block: Block): Title | undefined {
  if (block.kind === "heading") return readTitle(block);
  if (block.kind !== "line" || block.parent || block.text.startsWith("[")) return undefined;
  if (!mentions(block.text, "phase")) return undefined;
  const title = readTitle(block);
  const { label } = title;
  const isSetOff = label && (block.text.includes("**") || /[:：—–-]/.test(label.span.text.slice(-3)));
  return isSetOff && label.series === "phase" ? title : undefined;
}
