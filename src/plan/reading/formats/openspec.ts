/** OpenSpec's `tasks.md`: headings such as `## 1. Build`, over tasks such as `1.1`. There may be only one. */
import type { Item } from "../item.ts";
import { sectionItem } from "../items.ts";
import { contentOf, type Section } from "../sections.ts";

export function openSpec(sections: readonly Section[]): Item[] {
  const numbered = sections.filter(({ title }) => title.label?.series === "");
  const first = numbered.find((section) => {
    const id = `${section.title.label?.number.text}.`;
    return contentOf(section).some(({ text }) => /^\[.?\] \**(\S+)/.exec(text)?.[1]?.startsWith(id));
  });
  if (
    !first ||
    sections.some(({ title, level }) => title.label?.series === "phase" && level > 1 && level < first.level)
  )
    return [];
  return numbered.filter(({ level }) => level === first.level).map(sectionItem);
}
