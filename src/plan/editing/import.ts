/** Makes a plan in the usual template from free-form Markdown. */
import type { Block, Span } from "../../markdown/blocks.ts";
import { fenceFor, plainText } from "../../markdown/inline.ts";
import { marksOver, placeEntries } from "../reading/entries.ts";
import { fieldOf, isWrapped, unwrapped } from "../reading/fields.ts";
import { identify } from "../reading/ids.ts";
import type { Item } from "../reading/item.ts";
import { bulletItem, bulletsIn, plainSteps, sectionItem } from "../reading/items.ts";
import { type Outline, outsideOf, readOutline } from "../reading/outline.ts";
import { planOf } from "../reading/parse.ts";
import { endOf, isCalled, isShort, type Section } from "../reading/sections.ts";
import { readSigned } from "../reading/signs.ts";
import { hasName, type Name } from "../reading/words.ts";
import type { NewPlan } from "./template.ts";

const PROHIBITION = /^[*_]*(?:do not|don['’]t|never|must not)\b/i;
const TEST_COMMAND =
  /^(?:\w+=\S+ )*(?:cd \S+ && )?(?:(?:npm|pnpm|yarn|bun|deno|npx|node|cargo|go|make|just|mvn|\.\/mvnw|gradle|\.\/gradlew|dotnet|swift|mix|flutter|dart|bazel|composer|bundle|rake|rails|uv|poetry|python3?)(?: \S+)*? (?:--)?(?:\w*test|jest|rspec|check|verify)|pytest|tox|jest|vitest|rspec|phpunit|ctest)(?![\w.])/;

/** The original is kept whole at the end, in a fence. Whatever is made from a marked line is marked too. */
export function importPlan(markdown: string): NewPlan {
  const read = readOutline(markdown);
  const outline = { ...read, phases: read.phases.length > 0 ? read.phases : loosePhases(read) };
  const plan = planOf(outline);
  const held = new Set(placeEntries(outline, plan).flatMap(({ entry }) => (entry.marked ? entry.text : [])));
  const carried = (text: string, line: Span) => {
    if (marksOver(outline, line).some(({ scope }) => scope === "line")) held.add(text);
    return text;
  };

  const test = plan.phases.some(({ checks }) => checks.length > 0) ? undefined : testCommand(outline);
  const phases = plan.phases.map((phase, index) => {
    const status = phase.status === "pending" ? undefined : phase.status;
    const steps = phase.tasks.length > 0 ? [] : plainSteps(outline.phases[index] as Item);
    const plain = steps.map((step) => ({
      text: carried(readSigned(step, "task").text, step),
      status: status === "complete" ? status : undefined,
    }));
    const [check, ...checks] = phase.checks.map(({ command }) => command);
    return {
      title: phase.title,
      tasks: [...phase.tasks, ...plain.filter(({ text }) => text !== "")],
      check: test && index === plan.phases.length - 1 ? carried(test.text, test) : check,
      checks,
      status,
    };
  });
  const stated = constraints(outline).map((line) => carried(plainText(line.text), line));
  const fence = fenceFor(markdown, 3);
  return {
    goal: plan.goal,
    phases,
    draft: plan.status === "draft",
    rules: [...new Set([...plan.rules.map(({ text }) => text), ...stated])].filter(Boolean),
    decisions: plan.decisions,
    errors: plan.errors,
    held,
    appendix: `## Original Text\n\n${fence}markdown\n${markdown.replace(/\r\n?/g, "\n").trimEnd()}\n${fence}`,
  };
}

/** With nothing numbered or ticked, the sections that are not background are the phases, or else the bullets. */
function loosePhases({ sections }: Outline): Item[] {
  const background: Name[] = [
    "goal",
    "rules",
    "constraints",
    "decisions",
    "errors",
    "aside",
    "criteria",
    "summary",
    "parked",
  ];
  const isWork = (section: Section) =>
    !(isShort(section) && background.some((name) => isCalled(section, name)));
  const top = sections.find(({ children }) => children.length > 1)?.children.filter(isWork) ?? [];
  const parts = top.flatMap((part) => (part.children.length > 1 ? part.children : [part]));
  const phases =
    parts.length > 1
      ? parts.map(sectionItem)
      : sections
          .filter((section) => section.level <= 1 || isWork(section))
          .flatMap(({ blocks }) => bulletsIn(blocks).map(bulletItem));
  identify(phases);
  return phases;
}

/** What stands under a heading or a field such as "Constraints", and any prohibition outside the phases. */
function constraints({ sections, phases, notes }: Outline): Span[] {
  const isOutside = outsideOf(phases);
  const others = sections.filter((section) => !notes.rules.sections.includes(section));
  return others.flatMap((section) => {
    const isHeaded =
      section.level > 1 && !section.title.label && isShort(section) && isCalled(section, "constraints");
    let introducer: Block | undefined;
    return section.blocks.flatMap((block) => {
      if (block.kind === "row" || isWrapped(block) || !isOutside(block)) return [];
      const field = fieldOf(block);
      const isNamed =
        field !== undefined && field.name.split(" ").length <= 2 && hasName(field.name, "constraints");
      const isListed =
        block.kind === "item" &&
        introducer !== undefined &&
        (introducer.kind === "line" || block.parent === introducer);
      if (!isListed) introducer = isNamed && !field.value.text ? block : undefined;
      if (isNamed) return field.value;
      const isStated =
        isListed || (isHeaded && !/[:：]\**$/.test(block.text)) || PROHIBITION.test(block.text);
      return isStated ? unwrapped(block) : [];
    });
  });
}

/** The command under a heading such as "Verification", or else the last one that the plan gives anywhere. */
function testCommand({ source, sections, hidden }: Outline): Span | undefined {
  const inCode = sections
    .flatMap(({ blocks }) => blocks)
    .flatMap(({ at, text }) =>
      [...text.matchAll(/`([^`]+)`/g)].map((code) => ({ at, text: code[1] as string })),
    );
  const inFences = hidden
    .filter(({ kind }) => kind === "fence")
    .flatMap(({ at, end }) =>
      [...source.slice(at, end).matchAll(/^[ \t]*(?:\$ )?(.+?)(?: +#.*)?$/gm)].map((line) => ({
        at: at + line.index,
        text: line[1] as string,
      })),
    );
  const commands = [...inCode, ...inFences]
    .filter(({ text }) => TEST_COMMAND.test(text) && !/watch| (?:install|add|i) |\\$|<\w+>/.test(text))
    .sort((a, b) => a.at - b.at);
  const section = sections.findLast(
    (each) => each.level > 1 && isShort(each) && isCalled(each, "verification"),
  );
  const isVerifying = ({ at }: Span) => section?.heading && at > section.heading.at && at < endOf(section);
  return commands.find(isVerifying) ?? commands.at(-1);
}
