import { type Block, readBlocks, type Span } from "../../markdown/blocks.ts";
import { firstIndex } from "../../markdown/lines.ts";
import type { Doubt, NoteKind, Plan } from "../model.ts";
import { type Goal, statedGoal, titleOf } from "./goal.ts";
import { type Item, statusFieldOf } from "./items.ts";
import { findMarks, type Mark, withoutMarks } from "./marks.ts";
import { type NoteList, readNotes } from "./notes.ts";
import { findPhases } from "./phases.ts";
import { fieldOf, isCalled, isShort, readSections, type Section } from "./sections.ts";
import { readStatusValue, statusOf } from "./signs.ts";
import { hasName, isName } from "./words.ts";

export type Format = "plankeep" | "spec-kit" | "openspec" | "kiro" | "superpowers" | "cursor" | "execplan";

export interface ReadOptions {
  readonly format?: Format;
  /** The name of the plan's folder. */
  readonly name?: string;
}

/** A plan as its file lays it out. */
export interface Outline {
  readonly source: string;
  readonly sections: readonly Section[];
  /** The held marks in the source. Everything else is read as if they were not there. */
  readonly marks: readonly Mark[];
  readonly goal?: Goal;
  readonly overall?: Overall;
  readonly phases: readonly Item[];
  readonly notes: Readonly<Record<NoteKind, NoteList>>;
  readonly doubts: readonly Doubt[];
}

/** The status of the plan as a whole, and the word that states it. */
export interface Overall {
  readonly status: NonNullable<Plan["status"]>;
  readonly word: Span;
}

export function readOutline(source: string, _options: ReadOptions = {}): Outline {
  const marks = findMarks(source);
  const sections = readSections(readBlocks(withoutMarks(source, marks)));
  const phases = findPhases(sections);
  const isOutside = outsideOf(phases);
  // The rest of the file: what is neither a phase nor a part of one.
  const outside = sections.filter(({ heading }) => !heading || isOutside(heading));
  const rest = outside.filter(({ title }) => !title.label);
  const withoutPhases = (section: Section) => ({ ...section, blocks: section.blocks.filter(isOutside) });
  const front = rest.map(withoutPhases);
  const [file, first] = sections as [Section, Section?];
  const named = rest.filter((section) => section !== first || section.level > 1);
  return {
    source,
    sections,
    marks,
    goal:
      statedGoal(front, phases[0]?.block.at ?? source.length) ??
      titleOf(source, file, first === outside[1] ? first : undefined),
    overall: overallStatus(front),
    phases,
    notes: readNotes(named),
    doubts: [],
  };
}

function outsideOf(phases: readonly Item[]): (block: Block) => boolean {
  return ({ at }) =>
    at < (phases[firstIndex(phases, ({ end }) => end >= at)]?.block.at ?? Number.POSITIVE_INFINITY);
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
  const signs = readStatusValue(value);
  const status = statusOf(signs);
  return status && { status, word: signs.at(-1) as Span };
}
