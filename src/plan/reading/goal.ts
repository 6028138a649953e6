import type { Block, Span } from "../../markdown/blocks.ts";
import { statusFieldOf } from "./entry.ts";
import { readMarked } from "./marks.ts";
import { fieldOf, isShort, type Section } from "./sections.ts";
import { hasName, isName } from "./words.ts";

/** A hint about what to write: in italics, or as the template of planning-with-files 3.20 begins it. */
const HINT = /^_.*_$|^State the intended /;
const TITLE_PREFIX = /^(?:task |implementation )?plan ?[:—–-] (?=.)/i;
/** `Non-goals`, and the Chinese for "target" before a noun, as in "target users". */
const NOT_A_GOAL = /^(?:non|非|目[标標].{2})/i;

/** The first goal that these sections state. A `Goal:` line counts only above the phases. */
export function statedGoal(sections: readonly Section[], phasesAt: number): string {
  for (const section of sections) {
    const { heading, level, title, blocks } = section;
    const lines = [...(heading && level > 1 ? [heading] : []), ...blocks.filter(({ at }) => at < phasesAt)];
    const field = lines.map(fieldOf).find((field) => field && namesGoal(field.name));
    const isGoal = isName(title.text, "goal") || (level > 1 && isShort(section) && namesGoal(title.text));
    if (!field && !isGoal) continue;
    const inField = field && sentenceAt(field.value, field.block, blocks);
    if (inField) return inField;
    const [first, second] = blocks.filter((block) => block.at > (field?.block.at ?? -1) && isProse(block));
    const below = first && second && HINT.test(first.text) ? second : first;
    if (below) return sentenceAt(below, below, blocks);
  }
  return "";
}

/** The top heading, or else the first line after any front matter. */
export function titleOf(source: string, file: Section, first: Section | undefined): string {
  const isFrontMatter = ({ group }: Block) => group === 1 && source.startsWith("---");
  const line = file.blocks.find((block) => block.kind === "line" && isProse(block) && !isFrontMatter(block));
  const title = first?.level === 1 ? first.heading : (line ?? first?.heading);
  return title ? readMarked(title, "phase").text.replace(TITLE_PREFIX, "") : "";
}

function namesGoal(name: string): boolean {
  return hasName(name, "goal") && !NOT_A_GOAL.test(name) && name.split(" ").length <= 3;
}

function isProse(block: Block): boolean {
  return block.kind !== "row" && !block.parent && block.text !== "" && !statusFieldOf(block);
}

/** A line and those that wrap on from it, with the list that it introduces or begins. */
function sentenceAt(start: Span, block: Block, blocks: readonly Block[]): string {
  const later = blocks.filter(({ at }) => at > block.at);
  const wraps = (next: Block) =>
    next.kind === "line" && (next.group === block.group || next.parent === block) && !fieldOf(next);
  const next = later.find((candidate) => !wraps(candidate));
  const lines = [start, ...later.filter(({ at }) => !next || at < next.at)].map(({ text }) => text).join(" ");
  const textOf = (text: string) => readMarked({ at: 0, text }, "task").text;
  const itemsOf = ({ group }: Block) =>
    later.filter((item) => item.kind === "item" && item.group === group).map(({ text }) => textOf(text));
  if (next?.kind === "item" && /[:：]\**$/.test(lines))
    return `${textOf(lines)}: ${itemsOf(next).join("; ")}`;
  return [textOf(lines), ...(start === block ? itemsOf(block) : [])].join("; ");
}
