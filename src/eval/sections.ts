import MarkdownIt from "markdown-it";

const markdown = new MarkdownIt({ html: true }).disable("inline");

export interface Section {
  readonly heading: string;
  /** Everything under the heading, subsections included. */
  readonly body: string;
  /** Line numbers from 0, the end excluded. */
  readonly start: number;
  readonly end: number;
}

const linesOf = (text: string): string[] => text.split(/(?<=\n|\r(?!\n))/);

export function sectionsOf(text: string): Section[] {
  const lines = linesOf(text);
  const tokens = markdown.parse(text, {});
  const headings = tokens.flatMap(({ type, tag, map }, index) =>
    type === "heading_open" && map ? [{ tag, map, heading: tokens[index + 1]?.content ?? "" }] : [],
  );
  return headings.map(({ tag, map: [start, bodyStart], heading }, index) => {
    const end = headings.find((next, at) => at > index && next.tag <= tag)?.map[0] ?? lines.length;
    return { heading, body: lines.slice(bodyStart, end).join(""), start, end };
  });
}

/** The text without the section of that name, or `undefined` if it has none. */
export function withoutSection(text: string, heading: string): string | undefined {
  const section = sectionsOf(text).find(
    (candidate) => candidate.heading.toLowerCase() === heading.toLowerCase(),
  );
  return (
    section &&
    linesOf(text)
      .toSpliced(section.start, section.end - section.start)
      .join("")
  );
}
