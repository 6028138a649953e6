/** Reads one phase or task, whichever shape it has, and keeps the positions that an edit needs. */
import { type Block, descendants, type Span } from "../../markdown/blocks.ts";
import { type CheckLine, checkOf } from "./check-line.ts";
import { type Field, opensWithBox, statusFieldOf, unwrapped } from "./fields.ts";
import { type Item, itemOf, NONE } from "./item.ts";
import { rowItems, tablesIn } from "./rows.ts";
import { contentOf, endOf, type Section, subsections } from "./sections.ts";
import { opensWith, statusOf } from "./sign.ts";
import { readSigned, readStatusValue } from "./signs.ts";
import { readTitle, withoutClosingHashes } from "./title.ts";
import { isName } from "./words.ts";

const OPENS_WITH_WORD = /^\**[A-Z][a-z]/;

export function sectionItem(section: Section): Item {
  if (section.children.length > 0) return readSection(section);
  section.item ??= readSection(section);
  return section.item;
}

function readSection(section: Section): Item {
  const content = contentOf(section);
  const listed = listedTasks(content);
  if (section.children.length === 0 && listed.length > 0)
    return headingItem(section, statusFieldIn(content) ?? unnamedStatus(section), listed, content);
  const steps = subsections(section).filter((step) => !isStatusSection(step));
  const stating = steps.filter(({ blocks }) => statusFieldIn(blocks));
  const stated = stating[0];
  // One status field under a list of tasks is the phase's own, whatever subheadings come before it.
  const isStepwise = stating.length > 1 || (stated?.title.label !== undefined && listed.length === 0);
  const isTask = (step: Section) =>
    isStepwise
      ? step.level === stated?.level && (step.title.label || statusFieldIn(step.blocks))
      : step.title.signs.length > 0;
  let tasks = isStepwise ? [] : listed;
  if (tasks.length === 0) tasks = steps.filter(isTask).map((step) => headingItem(step));
  if (tasks.length === 0)
    tasks = tablesIn(content).flatMap((rows) => rowItems(rows).filter(({ signs }) => statusOf(signs)));
  const statusField = statusFieldIn(isStepwise ? section.blocks : content) ?? unnamedStatus(section);
  return headingItem(section, statusField, tasks, content);
}

export function bulletItem(block: Block): Item {
  const content = descendants(block);
  const line = unwrapped(block);
  const title = readTitle(line);
  const statusField = statusFieldIn(block.children);
  const inField = statusField ? readStatusValue(statusField.value) : NONE;
  // Under a phase with a checkbox of its own, that box is what people tick.
  const isTicked = !statusField || title.signs.some(({ kind }) => kind === "box");
  return itemOf(block, line, title, {
    signs: isTicked ? [...title.signs, ...inField] : inField,
    echoes: isTicked ? NONE : title.signs,
    statusField,
    content,
    tasks: listedTasks(content),
    checks: checksIn(content),
  });
}

/** The outermost items of each list. A note or a blank line between two items does not split them. */
export function bulletsIn(blocks: readonly Block[]): Block[] {
  return blocks.filter(({ kind, parent }) => kind === "item" && !parent);
}

/** What a phase with no tasks lists as plain bullets, or as lines such as `**Step 1: Test**`. */
export function plainSteps({ block, content }: Item): Span[] {
  const isStep = (line: Block) => line.kind !== "item" && isName(readTitle(line).label?.series ?? "", "step");
  const labelled = content.filter(isStep);
  const owner = block.kind === "item" ? block : undefined;
  const bullets = content.filter((each) => each.kind === "item" && each.parent === owner);
  return labelled.length > 0
    ? labelled
    : bullets.filter((each) => !statusFieldOf(each) && !checkOf(each)).map(unwrapped);
}

export function isStatusSection({ title }: Section): boolean {
  return !title.label && isName(title.text, "status");
}

/** A list item that opens with a sign, or a line that opens with a box although it has no bullet. */
export function taskItem(block: Block): Item | undefined {
  if (block.kind !== "item" && !(block.kind === "line" && opensWithBox(block))) return undefined;
  if (OPENS_WITH_WORD.test(block.text) || statusFieldOf(block) || checkOf(block)) return undefined;
  const line = unwrapped(block);
  const signed = readSigned(line, "task");
  return signed.signs[0] && opensWith(line, signed.signs[0]) ? itemOf(block, line, signed) : undefined;
}

function headingItem(
  section: Section,
  statusField = statusFieldIn(section.blocks),
  tasks: readonly Item[] = NONE,
  content: readonly Block[] = NONE,
): Item {
  const { title } = section;
  const block = section.heading as Block;
  return itemOf(block, { at: block.at, text: withoutClosingHashes(block.text) }, title, {
    signs: statusField ? readStatusValue(statusField.value) : title.signs,
    echoes: statusField ? title.signs : NONE,
    statusField,
    content,
    tasks,
    checks: checksIn(content),
    end: endOf(section),
  });
}

/** Items that open with a checkbox or a tag, or failing those, with an emoji that states a status. */
function listedTasks(blocks: readonly Block[]): Item[] {
  const tasks = blocks.map(taskItem).filter((task) => task !== undefined);
  if (tasks.every(({ block }) => block.text[0] === "[")) return tasks;
  const boxed = tasks.filter(({ block }) => /^[*~`]{0,2}[[【]/.test(block.text));
  return boxed.length > 0 ? boxed : tasks;
}

/** The first status field that does not belong to a task. */
function statusFieldIn(blocks: readonly Block[]): Field | undefined {
  const owner = blocks[0]?.parent;
  for (const block of blocks) {
    const field = block.parent === owner && statusFieldOf(block);
    if (field) return field;
  }
  return undefined;
}

/** A status with no field name: alone on the line under the heading, or under a subheading called `Status`. */
function unnamedStatus({ blocks: [first], children }: Section): Field | undefined {
  const isAlone =
    first?.kind === "line" && first.text.length < 30 && /^[\s*_`()[\].!]*$/.test(withoutSigns(first));
  const block = isAlone ? first : children.find(isStatusSection)?.blocks[0];
  return block && statusOf(readStatusValue(block)) ? { block, name: "", value: block } : undefined;
}

function withoutSigns(block: Block): string {
  return readStatusValue(block).reduce((text, sign) => text.replace(sign.text, ""), block.text);
}

function checksIn(blocks: readonly Block[]): readonly CheckLine[] {
  return blocks.some(checkOf) ? blocks.map(checkOf).filter((check) => check !== undefined) : NONE;
}
