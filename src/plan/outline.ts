import { type Block, cellsOf, readBlocks, type Span } from "./blocks.ts";
import { type Entry, statusFieldOf, tablesIn } from "./entry.ts";
import { plainText } from "./inline.ts";
import { readMarked, readStatusValue, statusOf } from "./marks.ts";
import type { Plan } from "./model.ts";
import { findPhases } from "./phases.ts";
import { contentOf, fieldOf, isCalled, readSections, type Section } from "./sections.ts";
import { hasName, isName } from "./words.ts";

/** A plan as its file lays it out. */
export interface Outline {
  readonly source: string;
  readonly sections: readonly Section[];
  readonly goal: string;
  readonly overall?: Overall;
  readonly phases: readonly Entry[];
  readonly decisions: readonly Section[];
  readonly errors: readonly Section[];
}

/** The status of the plan as a whole, and the word that states it. */
export interface Overall {
  readonly status: NonNullable<Plan["status"]>;
  readonly word: Span;
}

const PLACEHOLDER =
  /^[(（[]?(?:none(?: yet| so far)?|n\/a|tbd|暂无|暫無|无|無|なし|없음|[-—–\d\s]*)[.。]?[)）\]]?$/i;
const LONGEST_HEADING = 32;

export function readOutline(source: string): Outline {
  const sections = readSections(readBlocks(source));
  const phases = findPhases(sections);
  const isOutside = outsideOf(phases);
  const rest = sections.filter(({ heading, title }) => !heading || (isOutside(heading) && !title.label));
  const title = sections.find(({ heading }) => heading?.kind === "heading");
  const logs = (name: "decisions" | "errors") =>
    rest.filter(
      (section) => isCalled(section, name) && (section !== title || section.level > 1) && isShort(section),
    );
  return {
    source,
    sections,
    goal:
      statedGoal(rest, isOutside, phases[0]?.block.at ?? source.length) ||
      titleOf(sections, isOutside, source.startsWith("---")),
    overall: overallStatus(rest, isOutside),
    phases,
    decisions: logs("decisions"),
    errors: logs("errors"),
  };
}

/** What a list or table of decisions or errors holds, one line each. */
export function notesIn(sections: readonly Section[]): string[] {
  const blocks = [...new Set(sections.flatMap(contentOf))];
  const headers = new Set(tablesIn(blocks).map(([header]) => header));
  return blocks.flatMap((block) => {
    if (headers.has(block) || block.parent || block.kind === "line") return [];
    const said = (block.kind === "row" ? cellsOf(block) : [block]).flatMap(({ text }) => noteOf(text) || []);
    return said.length > 0 ? said.join(" — ") : [];
  });
}

/** What a note says, which is nothing if it only holds a place. */
export function noteOf(markdown: string): string {
  return markdown.length < 40 && PLACEHOLDER.test(markdown.replace(/[*_]/g, "")) ? "" : plainText(markdown);
}

function outsideOf(phases: readonly Entry[]): (block: Block) => boolean {
  return ({ at }) => {
    let [low, high] = [0, phases.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((phases[middle] as Entry).end < at) low = middle + 1;
      else high = middle;
    }
    return at < (phases[low]?.block.at ?? Number.POSITIVE_INFINITY);
  };
}

function statedGoal(
  sections: readonly Section[],
  isOutside: (block: Block) => boolean,
  phasesAt: number,
): string {
  for (const section of sections) {
    const blocks = section.blocks.filter(isOutside);
    const heading = section.heading && section.level > 1 ? [section.heading] : [];
    const field = [...heading, ...blocks]
      .map(fieldOf)
      .find(
        (field) => field && namesGoal(field.name) && (field.block.at < phasesAt || field.block.level > 0),
      );
    const stated = field && sentenceAt(field.value, field.block, blocks);
    if (stated) return stated;
    const isGoal =
      isName(section.title.text, "goal") ||
      (section.level > 1 && isShort(section) && namesGoal(section.title.text));
    const said = blocks.filter(
      (block) => block.kind !== "row" && !block.parent && block.text && !statusFieldOf(block),
    );
    // A hint about what to write may come first: in italics, or as planning-with-files 3.20 words it.
    const [first] =
      said.length > 1 && /^State the intended |^_.*_$/.test(said[0]?.text ?? "") ? said.slice(1) : said;
    const below = field ? said.find(({ at }) => at > field.block.at) : isGoal ? first : undefined;
    if (below) return sentenceAt(below, below, blocks);
  }
  return "";
}

function namesGoal(name: string): boolean {
  return (
    hasName(name, "goal") &&
    !/^(?:non|非)/i.test(name) &&
    name.split(" ").length <= 3 &&
    !/^目[标標].{2}/.test(name)
  );
}

/** A line and those that wrap on from it. One that ends in a colon takes in the list that it introduces. */
function sentenceAt(start: Span, block: Block, blocks: readonly Block[]): string {
  const later = blocks.filter(({ at }) => at > block.at);
  const wraps = (next: Block) =>
    next.kind === "line" && (next.group === block.group || next.parent === block) && !fieldOf(next);
  const stop = later.findIndex((next) => !wraps(next));
  const lines = [start, ...later.slice(0, stop < 0 ? undefined : stop)];
  const list = later[stop];
  const introduces = /[:：]\**$/.test(lines.at(-1)?.text ?? "") && list?.kind === "item";
  const items =
    introduces || (block.kind === "item" && start === block)
      ? later.filter(({ kind, group }) => kind === "item" && group === (introduces ? list : block).group)
      : [];
  const textOf = (span: Span) => readMarked(span, "task").text;
  const lead = textOf({ at: 0, text: lines.map(({ text }) => text).join(" ") });
  return items.length > 0 ? `${lead}${introduces ? ":" : ";"} ${items.map(textOf).join("; ")}` : lead;
}

function titleOf(
  sections: readonly Section[],
  isOutside: (block: Block) => boolean,
  hasFrontMatter: boolean,
): string {
  const [file, first] = sections;
  const heading = first?.heading && isOutside(first.heading) ? first.heading : undefined;
  const line = file?.blocks.find(
    (block) => block.kind === "line" && !statusFieldOf(block) && !(hasFrontMatter && block.group === 1),
  );
  const source = first?.level === 1 ? (heading ?? line) : (line ?? heading);
  const title = source ? readMarked(source, "phase").text : "";
  return title.replace(/^(?:task |implementation )?plan ?[:—–-] (?=.)/i, "");
}

function overallStatus(
  sections: readonly Section[],
  isOutside: (block: Block) => boolean,
): Overall | undefined {
  for (const section of sections) {
    const blocks = section.blocks.filter((block) => isOutside(block) && !block.parent);
    const isStatus = isCalled(section, "status") && isShort(section);
    const isFront = section.level <= 1 || isCalled(section, "goal");
    const fields = [...(section.heading ? [section.heading] : []), ...(isFront || isStatus ? blocks : [])];
    const stated = fields.map(statusFieldOf).find(Boolean)?.value;
    const [first] = blocks;
    // `Done: the parser` under a Status heading reports on a part, unless it speaks of all of them.
    const value =
      stated ??
      (isStatus && first && (!fieldOf(first) || hasName(first.text, "all")) && !first.text.startsWith("[")
        ? first
        : undefined);
    const overall = value && readOverall(value);
    if (overall) return overall;
  }
  return undefined;
}

function readOverall(value: Span): Overall | undefined {
  const draft = /^([^\w\u00c0-\u1fff\u3040-\ud7ff]{0,8})([^\s*_`.,;:()（]{1,12})/.exec(value.text);
  const [, lead = "", word = ""] = draft ?? [];
  if (isName(word, "draft")) return { status: "draft", word: { at: value.at + lead.length, text: word } };
  const marks = readStatusValue(value);
  const status = statusOf(marks);
  return status && { status, word: marks.at(-1) as Span };
}

function isShort({ title }: Section): boolean {
  return title.text.length <= LONGEST_HEADING;
}
