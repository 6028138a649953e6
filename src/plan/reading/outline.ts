import { type Block, cellsOf, readBlocks, type Span } from "../../markdown/blocks.ts";
import { plainText } from "../../markdown/inline.ts";
import type { Plan } from "../model.ts";
import { type Entry, statusFieldOf, tablesIn } from "./entry.ts";
import { statedGoal, titleOf } from "./goal.ts";
import { readStatusValue, statusOf } from "./marks.ts";
import { findPhases } from "./phases.ts";
import { contentOf, fieldOf, isCalled, isShort, readSections, type Section } from "./sections.ts";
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

export function readOutline(source: string): Outline {
  const sections = readSections(readBlocks(source));
  const phases = findPhases(sections);
  const isOutside = outsideOf(phases);
  // The rest of the file: what is neither a phase nor a part of one.
  const outside = sections.filter(({ heading }) => !heading || isOutside(heading));
  const rest = outside.filter(({ title }) => !title.label);
  const withoutPhases = (section: Section) => ({ ...section, blocks: section.blocks.filter(isOutside) });
  const front = rest.map(withoutPhases);
  const [file, first] = sections as [Section, Section?];
  const logs = (name: "decisions" | "errors") =>
    rest.filter(
      (section) => (section !== first || section.level > 1) && isShort(section) && isCalled(section, name),
    );
  return {
    source,
    sections,
    goal:
      statedGoal(front, phases[0]?.block.at ?? source.length) ||
      titleOf(source, file, first === outside[1] ? first : undefined),
    overall: overallStatus(front),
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
    let low = 0;
    let high = phases.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((phases[middle] as Entry).end < at) low = middle + 1;
      else high = middle;
    }
    return at < (phases[low]?.block.at ?? Number.POSITIVE_INFINITY);
  };
}

/** A status field near the top or under a Status heading, or else the first line under that heading. */
function overallStatus(sections: readonly Section[]): Overall | undefined {
  for (const section of sections) {
    const blocks = section.blocks.filter(({ parent }) => !parent);
    const isStatus = isShort(section) && isCalled(section, "status");
    const mayHoldField = isStatus || section.level <= 1 || isCalled(section, "goal");
    const lines = [...(section.heading ? [section.heading] : []), ...(mayHoldField ? blocks : [])];
    const value =
      lines.map(statusFieldOf).find(Boolean)?.value ??
      (isStatus ? blocks.slice(0, 1).find(speaksForAll) : undefined);
    const overall = value && readOverall(value);
    if (overall) return overall;
  }
  return undefined;
}

/** `Done: the parser` and a checkbox report on a part. `Done: all five phases` does not. */
function speaksForAll(block: Block): boolean {
  return !block.text.startsWith("[") && (!fieldOf(block) || hasName(block.text, "all"));
}

function readOverall(value: Span): Overall | undefined {
  const draft = /^([^\w\u00c0-\u1fff\u3040-\ud7ff]{0,8})([^\s*_`.,;:()（]{1,12})/.exec(value.text);
  const [, lead = "", word = ""] = draft ?? [];
  if (isName(word, "draft")) return { status: "draft", word: { at: value.at + lead.length, text: word } };
  const marks = readStatusValue(value);
  const status = statusOf(marks);
  return status && { status, word: marks.at(-1) as Span };
}
