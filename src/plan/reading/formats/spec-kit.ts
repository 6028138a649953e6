/** spec-kit's `tasks.md`: ids such as `T014` run through the file, and any heading over some of them is a phase. */
import type { Block } from "../../../markdown/blocks.ts";
import type { Item } from "../item.ts";
import { sectionItem } from "../items.ts";
import { holders, type Section } from "../sections.ts";

const TASK = /^\[.?\] \**T\d{3}/;

export function specKit(sections: readonly Section[], source: string): Item[] {
  const isTask = ({ text }: Block) => TASK.test(text);
  if (!/T\d{3}/.test(source) || !sections.some(({ blocks }) => blocks.some(isTask))) return [];
  const phases = holders(sections, isTask);
  const { parent, level } = phases[0] ?? {};
  const numbers = new Set(phases.map(({ title }) => title.label?.number.text));
  // A phase may have no tasks yet.
  const isPhase = (section: Section) =>
    section.parent === parent &&
    section.level === level &&
    section.title.label?.series === "phase" &&
    !numbers.has(section.title.label.number.text);
  return phases.length > 0
    ? sections.filter((section) => phases.includes(section) || isPhase(section)).map(sectionItem)
    : [];
}
