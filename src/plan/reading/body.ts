/** A text as sections. After an edit, only those that it touched are read again. */
import { type Block, type Hidden, readDocument, spanEnd } from "../../markdown/blocks.ts";
import { firstIndex } from "../../markdown/lines.ts";
import { forgetIds } from "./ids.ts";
import { findMarks, type Mark, withoutMarks } from "./marks.ts";
import { nest, readSections, type Section } from "./sections.ts";
import { shiftSection } from "./shift.ts";

export interface Body {
  readonly source: string;
  /** Where YAML front matter ends, or else 0. */
  readonly bodyAt: number;
  readonly sections: readonly Section[];
  readonly hidden: readonly Hidden[];
  /** The held marks in the source. Everything else is read as if they were not there. */
  readonly marks: readonly Mark[];
}

/** An earlier reading, and the stretch of its source outside which nothing has changed. */
export interface Revision {
  readonly earlier: Body;
  readonly at: number;
  readonly end: number;
}

/** Front matter holds no marks. Where it is read as YAML, it holds no blocks either. */
export function readBody(source: string, frontMatter: string, isYaml: boolean): Body {
  const marks = findMarks(source).filter(({ at }) => at >= frontMatter.length);
  const text = withoutMarks(source, marks);
  const blanked = isYaml ? text.replace(frontMatter, frontMatter.replace(/./g, " ")) : text;
  return { source, bodyAt: frontMatter.length, marks, ...readStretch(source, marks, blanked, 0) };
}

/**
 * Gives just what `readBody` would, or nothing if the edit reaches further than it seems to, as an open fence does.
 * It takes over the earlier reading's sections, so that reading must not be used again.
 */
export function reviseBody(source: string, { earlier, at, end }: Revision): Body | undefined {
  const { sections, bodyAt } = earlier;
  const growth = source.length - earlier.source.length;
  let first = firstIndex(sections, ({ heading }) => heading !== undefined && heading.at > at) - 1;
  while (first > 0 && !startsAfresh(sections[first])) first--;
  let stop = firstIndex(sections, (section) => startOf(section) > end);
  while (stop < sections.length && !startsAfresh(sections[stop])) stop++;
  const next = sections[stop];
  const [from, to] = [startOf(sections[first]), next ? startOf(next) : earlier.source.length];
  const isRestSame =
    source.slice(0, from) === earlier.source.slice(0, from) &&
    source.slice(to + growth) === earlier.source.slice(to);
  if (from < bodyAt || !isRestSame) return undefined;

  // With the next heading's first `#`, which shows whether that is still a heading.
  const stretch = source.slice(from, to + growth + 1);
  const found = findMarks(stretch);
  const marks = found.map(shifted(from));
  const read = readStretch(source, marks, withoutMarks(stretch, found), from);
  const fresh = read.sections.slice(first > 0 ? 1 : 0, next ? -1 : undefined);
  if (first > 0 && !(startsAfresh(fresh[0]) && startOf(fresh[0]) === from)) return undefined;
  if (next && startOf(read.sections.at(-1)) !== to + growth) return undefined;

  const [before, after] = [sections.slice(0, first), sections.slice(stop)];
  for (const { item } of before.concat(after)) if (item) forgetIds(item);
  if (growth !== 0) for (const section of after) shiftSection(section, growth);
  const around = <T extends Mark | Hidden>(old: readonly T[], within: readonly T[]) =>
    old.filter(({ at }) => at < from).concat(within, old.filter(({ at }) => at >= to).map(shifted(growth)));
  return {
    source,
    bodyAt,
    sections: nest(before.concat(fresh, after)),
    hidden: around(earlier.hidden, read.hidden),
    marks: around(earlier.marks, marks),
  };
}

/** `text` is what is to be read of the source, from the offset `at`. */
function readStretch(source: string, marks: readonly Mark[], text: string, at: number) {
  const { blocks, hidden } = readDocument(text, at);
  keepWithTheirLines(marks, blocks, source);
  return { sections: readSections(blocks), hidden };
}

/** Nothing above a heading with hashes at the start of its line has any bearing on what follows. */
function startsAfresh(section?: Section): boolean {
  return section?.heading?.kind === "heading" && /^#{1,6} /.test(section.heading.opening);
}

function startOf(section?: Section): number {
  const heading = section?.heading;
  return heading ? heading.at - heading.opening.length : 0;
}

function shifted(by: number): <T extends Mark | Hidden>(part: T) => T {
  return (part) => ({ ...part, at: part.at + by, ...("end" in part && { end: part.end + by }) });
}

/** Rewrapping can leave a mark alone on the next line. It still ends the block above, so nothing comes between them. */
function keepWithTheirLines(marks: readonly Mark[], blocks: readonly Block[], source: string): void {
  for (const mark of marks) {
    let block = blocks[firstIndex(blocks, ({ at }) => at > mark.at) - 1];
    if (!block) continue;
    if (!/^[ \t]*(?:\r\n?|\n)?[ \t]*$/.test(source.slice(block.end, Math.max(block.end, mark.at)))) continue;
    for (; block; block = block.parent) block.end = Math.max(block.end, spanEnd(mark));
  }
}
