import { type Block, joinSpans, type Span, sliceSpan, spanEnd } from "../../markdown/blocks.ts";
import { fieldOf, statusFieldOf, unwrapped } from "./fields.ts";
import { isShort, type Section } from "./sections.ts";
import { readSigned } from "./signs.ts";
import { hasName, isName } from "./words.ts";

/** It stands nowhere in the file if it is the name of the folder. */
export interface Goal {
  readonly text: string;
  /** Where the text stands, unless that is a heading which serves for something else too. */
  readonly words?: Span;
  /** The same, with the punctuation and signs around it. */
  readonly line?: Span;
}

/** A hint about what to write: in italics, or as the template of planning-with-files 3.20 begins it. */
const HINT = /^_.*_$|^State the intended /;
const TITLE_PREFIX = /^(?:(?:task |implementation )?(?:plan|tasks) ?[:—–-] (?=.))?/i;
/** `Non-goals`, and the Chinese for "target" before a noun, as in "target users". */
const NOT_A_GOAL = /^(?:non|非|目[标標].{2})/i;

/** The first goal that these sections state. A `Goal:` line counts only above the phases. */
export function statedGoal(sections: readonly Section[], phasesAt: number): Goal | undefined {
  for (const section of sections) {
    const { heading, level, title, blocks } = section;
    const lines = [...(heading && level > 1 ? [heading] : []), ...blocks.filter(({ at }) => at < phasesAt)];
    const field = lines.map(fieldOf).find((field) => field && namesGoal(field.name));
    const isGoal = isName(title.text, "goal") || (level > 1 && isShort(section) && namesGoal(title.text));
    if (!field && !isGoal) continue;
    const inField = field && sentenceAt(field.value, field.block, blocks);
    if (inField?.text) return inField;
    const [first, second] = blocks.filter((block) => block.at > (field?.block.at ?? -1) && isProse(block));
    const below = first && second && HINT.test(first.text) ? second : first;
    if (below) return sentenceAt(below, below, blocks);
  }
  return undefined;
}

/** The top heading, or else the first line after any front matter. */
export function titleOf(file: Section, first: Section | undefined, bodyAt: number): Goal | undefined {
  const prose = file.blocks.find((block) => block.kind === "line" && isProse(block) && block.at >= bodyAt);
  const title = first?.level === 1 ? first.heading : (prose ?? first?.heading);
  if (!title) return undefined;
  const line = unwrapped(title);
  const { text, words } = readSigned(line, "phase");
  const prefix = TITLE_PREFIX.exec(words.text)?.[0].length ?? 0;
  return {
    text: text.replace(TITLE_PREFIX, ""),
    words: title.level > 1 ? undefined : sliceSpan(words, prefix),
    line,
  };
}

function namesGoal(name: string): boolean {
  return hasName(name, "goal") && !NOT_A_GOAL.test(name) && name.split(" ").length <= 4;
}

function isProse(block: Block): boolean {
  return block.kind !== "row" && !block.parent && block.text !== "" && !statusFieldOf(block);
}

/** A line and those that wrap on from it, with the list that it introduces or begins. */
function sentenceAt(start: Span, block: Block, blocks: readonly Block[]): Goal {
  const lead = start === block ? unwrapped(block) : start;
  const later = blocks.filter(({ at }) => at > spanEnd(lead));
  const [next] = later;
  const introduces = next?.kind === "item" && /[:：]\**$/.test(lead.text);
  const list = introduces ? next : start === block ? block : undefined;
  const items = later.filter(({ kind, group }) => kind === "item" && group === list?.group).map(unwrapped);
  const [first, ...rest] = [lead, ...items].map((span) => readSigned(span, "task").text);
  const line = joinSpans([lead, ...items]);
  return {
    text: introduces ? `${first}: ${rest.join("; ")}` : [first, ...rest].join("; "),
    words: line,
    line,
  };
}
