/** A Codex ExecPlan: its state is the one checklist under `## Progress`. Milestones elsewhere only describe it. */
import type { Item } from "../item.ts";
import { sectionItem } from "../items.ts";
import type { Section } from "../sections.ts";

const OWN_HEADING = /^(?:purpose ?\/ ?big picture|surprises (?:&|and) discoveries)/i;

export function execPlan(sections: readonly Section[]): Item[] {
  if (!sections.some(({ title }) => OWN_HEADING.test(title.text))) return [];
  return sections
    .filter(({ title }) => /^progress\b/i.test(title.text))
    .slice(0, 1)
    .map(sectionItem)
    .filter(({ tasks }) => tasks.length > 0);
}
