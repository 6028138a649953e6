/** Kiro's `tasks.md`: one checklist, in which `1.1` belongs to `1.` whether or not it is indented. */
import type { Block } from "../../../markdown/blocks.ts";
import type { Item } from "../item.ts";
import { bulletItem, bulletsIn, taskItem } from "../items.ts";
import type { Section } from "../sections.ts";

const NUMBERED = /^\[.?\]\\?\*? \**(\d+)\.(\d)?/;

export function kiro(sections: readonly Section[], source: string): Item[] {
  if (!/\]\\?\*?\s\**\d/.test(source)) return [];
  const isNumbered = ({ text }: Block) => NUMBERED.test(text);
  const first = sections.find(({ blocks }) => blocks.some(isNumbered))?.blocks.find(isNumbered);
  if (!first || NUMBERED.exec(first.text)?.[2]) return [];
  const bullets = sections.flatMap(({ blocks }) => bulletsIn(blocks).filter(isNumbered));
  const phases: Item[] = [];
  let current: string | undefined;
  for (const bullet of bullets) {
    const [, number, isChild] = NUMBERED.exec(bullet.text) ?? [];
    const [parent, task] = [phases.at(-1), isChild && number === current && taskItem(bullet)];
    if (parent && task) {
      const tasks = [...parent.tasks, task, ...bulletItem(bullet).tasks];
      phases[phases.length - 1] = { ...parent, tasks, end: bullet.end };
    } else {
      phases.push(bulletItem(bullet));
      current = number;
    }
  }
  // Numbers that start again count steps within headings, and belong to another layout.
  const isRunning = phases.filter(({ label }) => label?.number.text === "1").length <= 1;
  const hasChildren = phases.some(({ tasks }) => tasks.some(({ block }) => isNumbered(block)));
  return isRunning && (hasChildren || /^implementation plan/i.test(sections[1]?.title.text ?? ""))
    ? phases
    : [];
}
