/** A superpowers plan: each `### Task 3` is a phase, whatever groups it, and its steps start again at 1. */
import { checkOf } from "../check-line.ts";
import { fieldOf, statusFieldOf } from "../fields.ts";
import type { Item } from "../item.ts";
import { sectionItem } from "../items.ts";
import type { Section } from "../sections.ts";

export function superpowers(sections: readonly Section[]): Item[] {
  const opening = sections.slice(0, 2).flatMap(({ blocks }) => blocks);
  const isRecognised = opening.some(
    (block) => block.text.includes("superpowers:") || fieldOf(block)?.name === "Architecture",
  );
  const isTask = (section?: Section) => section?.title.label?.series === "task";
  return isRecognised
    ? sections
        .filter((section) => isTask(section) && !isTask(section.parent))
        .map(sectionItem)
        .map(withDetails)
    : [];
}

/** The prose and code under a step are not indented, but belong to it up to the next one. */
function withDetails(phase: Item): Item {
  const tasks = phase.tasks.map((task, index) => {
    const stop = phase.tasks[index + 1]?.block.at ?? phase.end;
    const own = phase.content.filter(({ at }) => at >= task.block.at && at < stop);
    const isStep =
      !task.block.parent &&
      /^\W*step/i.test(task.text) &&
      !own.some((block) => statusFieldOf(block) || checkOf(block));
    return isStep
      ? { ...task, end: Math.max(task.end, ...own.map(({ end, tail }) => Math.max(end, tail ?? 0))) }
      : task;
  });
  return { ...phase, tasks };
}
