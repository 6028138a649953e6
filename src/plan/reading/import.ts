import type { Block } from "../../markdown/blocks.ts";
import { fenceFor } from "../../markdown/inline.ts";
import type { NewPlan } from "../editing/template.ts";
import { checkIn, type Entry, itemEntry, itemsIn, sectionEntry, statusFieldOf } from "./entry.ts";
import { readMarked } from "./marks.ts";
import { type Outline, readOutline } from "./outline.ts";
import { planOf } from "./parse.ts";
import { contentOf, isCalled, type Section } from "./sections.ts";

/** A plan in the usual template from free-form Markdown. The original is kept whole at its end, in a fence. */
export function importPlan(markdown: string): NewPlan {
  const read = readOutline(markdown);
  const outline = { ...read, phases: read.phases.length > 0 ? read.phases : loosePhases(read) };
  const plan = planOf(outline);
  const sectionOf = new Map(outline.sections.map((section) => [section.heading, section]));
  const phases = plan.phases.map((phase, index) => {
    const { block } = outline.phases[index] as Entry;
    const section = sectionOf.get(block);
    const tasks =
      phase.tasks.length > 0
        ? phase.tasks
        : plainSteps(block, section).map((text) => ({
            text,
            status: phase.status === "complete" ? phase.status : undefined,
          }));
    return {
      title: phase.title,
      tasks,
      check: phase.check?.command,
      status: phase.status === "pending" ? undefined : phase.status,
    };
  });
  const fence = fenceFor(markdown, 3);
  const appendix = `## Original Text\n\n${fence}markdown\n${markdown.replace(/\r\n?/g, "\n").trimEnd()}\n${fence}`;
  return {
    goal: plan.goal,
    phases,
    draft: plan.status === "draft",
    decisions: plan.decisions,
    errors: plan.errors,
    appendix,
  };
}

/** With nothing numbered or ticked, the sections that are not background are the phases, or else the bullets. */
function loosePhases({ sections }: Outline): Entry[] {
  const isWork = (section: Section) =>
    !(["goal", "decisions", "errors", "aside", "criteria", "summary"] as const).some((name) =>
      isCalled(section, name),
    );
  const top = sections.find(({ children }) => children.length > 1)?.children.filter(isWork) ?? [];
  const parts = top.flatMap((part) => (part.children.length > 1 ? part.children : [part]));
  if (parts.length > 1) return parts.map(sectionEntry);
  return sections
    .filter((section) => section.level <= 1 || isWork(section))
    .flatMap(({ blocks }) => itemsIn(blocks).map(itemEntry));
}

/** A free-form plan lists its steps as plain bullets. */
function plainSteps(block: Block, section: Section | undefined): string[] {
  const items = section ? itemsIn(contentOf(section)) : block.children.filter(({ kind }) => kind === "item");
  const steps = items.filter((item) => !statusFieldOf(item) && !checkIn([item]));
  return steps.map((item) => readMarked(item, "task").text).filter(Boolean);
}
