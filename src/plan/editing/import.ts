import type { Block } from "../../markdown/blocks.ts";
import { fenceFor } from "../../markdown/inline.ts";
import { bulletItem, bulletsIn, checksIn, type Item, sectionItem, statusFieldOf } from "../reading/items.ts";
import { type Outline, readOutline } from "../reading/outline.ts";
import { planOf } from "../reading/parse.ts";
import { contentOf, isCalled, type Section } from "../reading/sections.ts";
import { readSigned } from "../reading/signs.ts";
import type { NewPlan } from "./template.ts";

/** A plan in the usual template from free-form Markdown. The original is kept whole at its end, in a fence. */
export function importPlan(markdown: string): NewPlan {
  const read = readOutline(markdown);
  const outline = { ...read, phases: read.phases.length > 0 ? read.phases : loosePhases(read) };
  const plan = planOf(outline);
  const sectionOf = new Map(outline.sections.map((section) => [section.heading, section]));
  const phases = plan.phases.map((phase, index) => {
    const { block } = outline.phases[index] as Item;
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
      check: phase.checks[0]?.command,
      status: phase.status === "pending" ? undefined : phase.status,
    };
  });
  const fence = fenceFor(markdown, 3);
  const appendix = `## Original Text\n\n${fence}markdown\n${markdown.replace(/\r\n?/g, "\n").trimEnd()}\n${fence}`;
  return {
    goal: plan.goal,
    phases,
    draft: plan.status === "draft",
    decisions: plan.decisions.map(({ text }) => text),
    errors: plan.errors.map(({ text }) => text),
    appendix,
  };
}

/** With nothing numbered or ticked, the sections that are not background are the phases, or else the bullets. */
function loosePhases({ sections }: Outline): Item[] {
  const isWork = (section: Section) =>
    !(["goal", "decisions", "errors", "aside", "criteria", "summary"] as const).some((name) =>
      isCalled(section, name),
    );
  const top = sections.find(({ children }) => children.length > 1)?.children.filter(isWork) ?? [];
  const parts = top.flatMap((part) => (part.children.length > 1 ? part.children : [part]));
  if (parts.length > 1) return parts.map(sectionItem);
  return sections
    .filter((section) => section.level <= 1 || isWork(section))
    .flatMap(({ blocks }) => bulletsIn(blocks).map(bulletItem));
}

/** A free-form plan lists its steps as plain bullets. */
function plainSteps(block: Block, section: Section | undefined): string[] {
  const items = section
    ? bulletsIn(contentOf(section))
    : block.children.filter(({ kind }) => kind === "item");
  const steps = items.filter((item) => !statusFieldOf(item) && checksIn([item]).length === 0);
  return steps.map((item) => readSigned(item, "task").text).filter(Boolean);
}
