/** Reads one phase or task, whichever shape it has, and keeps the positions that an edit needs. */
import { type Block, cellsOf, descendants, type Span } from "../../markdown/blocks.ts";
import { plainText } from "../../markdown/inline.ts";
import type { Check } from "../model.ts";
import { type Mark, opensWith, readMarked, readStatusValue, statusOf } from "./marks.ts";
import { contentOf, endOf, type Field, fieldOf, type Section, subsections } from "./sections.ts";
import { type Label, readTitle, withoutClosingHashes } from "./title.ts";
import { hasName, isName } from "./words.ts";

export interface Entry {
  /** The heading, list item or table row. */
  readonly block: Block;
  readonly text: string;
  readonly label?: Label;
  /** The marks that state its status. */
  readonly marks: readonly Mark[];
  /** Marks that repeat it, as in a heading above a status field. Edits keep them in step. */
  readonly echoes: readonly Mark[];
  readonly statusField?: Field;
  /** Where a remark such as `(skipped)` can go. */
  readonly line: Span;
  /** Where the cell that holds a row's text starts. */
  readonly textAt?: number;
  readonly tasks: readonly Entry[];
  readonly check?: CheckLine;
  /** Where its content ends. */
  readonly end: number;
}

export interface CheckLine extends Check {
  readonly commandSpan: Span;
  /** The stored result with the space before it, or the empty place for one. */
  readonly resultSpan: Span;
}

const NONE: readonly never[] = [];
const QUALIFIER = /^(?:phase|current|overall) |^(?:当前|當前|阶段|階段)/i;
const CODE = /^(`{1,9})(?!`)(.+?)(?<!`)\1(?!`)/;
const RESULT = / \((passed|failed) (\d{4}-\d\d-\d\dT[\d:.]{5,12}Z)(?:, (\d+) files?)?\)/;

export function sectionEntry(section: Section): Entry {
  const content = contentOf(section);
  const listed = listedTasks(content);
  const steps = subsections(section).filter((step) => !isStatusSection(step));
  const stating = steps.filter(({ blocks }) => statusFieldIn(blocks));
  const stated = stating[0];
  // One status field under a list of tasks is the phase's own, whatever subheadings come before it.
  const isStepwise = stating.length > 1 || (stated?.title.label !== undefined && listed.length === 0);
  const isTask = (step: Section) =>
    isStepwise
      ? step.level === stated?.level && (step.title.label || statusFieldIn(step.blocks))
      : step.title.marks.length > 0;
  const tasks = firstFilled(
    () => (isStepwise ? [] : listed),
    () => steps.filter(isTask).map((step) => headingEntry(step)),
    () => tablesIn(content).flatMap((rows) => rowEntries(rows).filter(({ marks }) => statusOf(marks))),
  );
  const statusField = statusFieldIn(isStepwise ? section.blocks : content) ?? unnamedStatus(section);
  return headingEntry(section, statusField, tasks, checkIn(content));
}

export function itemEntry(item: Block): Entry {
  const content = descendants(item);
  const { text, marks, label } = readTitle(item);
  const statusField = statusFieldIn(item.children);
  // Under a phase with a checkbox of its own, that box is what people tick.
  const stated = marks.some(({ kind }) => kind === "box")
    ? withoutEchoes(marks, statusField)
    : withEchoes(marks, statusField);
  return {
    block: item,
    text,
    label,
    ...stated,
    statusField,
    line: item,
    tasks: listedTasks(content),
    check: checkIn(content),
    end: item.end,
  };
}

/** The rows of a table that has a status column, or that `isPlan` says lists phases. */
export function rowEntries([header, ...rows]: readonly Block[], isPlan = false): Entry[] {
  const names = cellsOf(header as Block).map(({ text }) => plainText(text));
  const table = rows.map(cellsOf);
  const statesStatus = (column: number) =>
    table.every((cells) => cells[column] && statusOf(readStatusValue(cells[column])));
  const named = names.findLastIndex((name) => hasName(name, "status"));
  const statusColumn =
    named >= 0 ? named : names.findIndex((_, column) => column > 0 && statesStatus(column));
  if (statusColumn < 0 && !isPlan) return [];
  return rows.flatMap((block, index) => {
    const cells = table[index] as Span[];
    const others = cells.filter((cell, column) => column !== statusColumn && cell.text);
    const titles = others.slice(0, 2).map(readTitle);
    // A first cell such as `2`, `P1` or `Phase 2` leaves the title to the next one.
    const [first] = titles;
    const isNumber =
      first && /^(?:\S{0,9} ?[\d一二三四五六七八九十]{1,3}(?:\.\d+)?[a-z]?\S{0,2}|[A-Z])$/.test(first.text);
    const chosen = isNumber && titles[1] ? 1 : 0;
    const [title, line, status] = [titles[chosen], others[chosen], cells[statusColumn]];
    if (!title || !line) return [];
    const marks = status ? readStatusValue(status) : title.marks;
    const echoes = status ? title.marks : [];
    const number =
      isNumber && /^\d/.test(first.text)
        ? { series: "", number: others[0] as Span, span: others[0] as Span }
        : undefined;
    return [
      {
        block,
        text: title.text,
        label: first?.label ?? number,
        marks,
        echoes,
        line: status ?? line,
        textAt: line.at,
        tasks: [],
        end: block.end,
      },
    ];
  });
}

/** The outermost items of each list. A note or a blank line between two items does not split them. */
export function itemsIn(blocks: readonly Block[]): Block[] {
  return blocks.filter(({ kind, parent }) => kind === "item" && !parent);
}

export function tablesIn(blocks: readonly Block[]): Block[][] {
  return groupBy(
    blocks.filter(({ kind }) => kind === "row"),
    ({ group }) => group,
  );
}

export function groupBy<T>(things: readonly T[], keyOf: (thing: T) => unknown): T[][] {
  const groups = new Map<unknown, T[]>();
  for (const thing of things) {
    const key = keyOf(thing);
    if (!groups.get(key)?.push(thing)) groups.set(key, [thing]);
  }
  return [...groups.values()];
}

export function statusFieldOf(block: Block): Field | undefined {
  const field = fieldOf(block);
  if (!field || !(isName(field.name, "status") || isName(field.name.replace(QUALIFIER, ""), "status")))
    return undefined;
  // `- [ ] Status: show it in the header` is a task.
  return block.text.startsWith("[") && !statusOf(readStatusValue(field.value)) ? undefined : field;
}

function headingEntry(
  section: Section,
  statusField = statusFieldIn(section.blocks),
  tasks: readonly Entry[] = NONE,
  check?: CheckLine,
): Entry {
  const block = section.heading as Block;
  const { text, label } = section.title;
  const line = { at: block.at, text: withoutClosingHashes(block.text) };
  const { marks, echoes } = withEchoes(section.title.marks, statusField);
  return { block, text, label, marks, echoes, statusField, line, tasks, check, end: endOf(section) };
}

function withEchoes(marks: Mark[], field: Field | undefined): Pick<Entry, "marks" | "echoes"> {
  return field ? { marks: readStatusValue(field.value), echoes: marks } : { marks, echoes: NONE };
}

function withoutEchoes(marks: Mark[], field: Field | undefined): Pick<Entry, "marks" | "echoes"> {
  return { marks: field ? [...marks, ...readStatusValue(field.value)] : marks, echoes: [] };
}

/** Items that open with a checkbox or a tag, or failing those, with an emoji that states a status. */
function listedTasks(blocks: readonly Block[]): Entry[] {
  const tasks = blocks.map(taskEntry).filter((task) => task !== undefined);
  const boxed = tasks.filter(({ block }) => /^[*~`]{0,2}[[【]/.test(block.text));
  return boxed.length > 0 ? boxed : tasks;
}

function taskEntry(block: Block): Entry | undefined {
  if (block.kind !== "item" || statusFieldOf(block) || checkOf(block)) return undefined;
  const { text, marks } = readMarked(block, "task");
  if (!marks[0] || !opensWith(block, marks[0])) return undefined;
  // A sentence that is wrapped goes on in indented lines, and may end with marks of its own.
  let whole = text;
  for (const child of block.children) {
    if (child.kind !== "line" || child.group !== block.children[0]?.group || fieldOf(child) || !child.text)
      break;
    const more = readMarked(child, "task").text;
    whole += whole && more ? ` ${more}` : more;
  }
  return { block, text: whole, marks, echoes: NONE, line: block, tasks: NONE, end: block.end };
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
    first?.kind === "line" && first.text.length < 30 && /^[\s*_`()[\].!]*$/.test(withoutMarks(first));
  const block = isAlone ? first : children.find(isStatusSection)?.blocks[0];
  return block && statusOf(readStatusValue(block)) ? { block, name: "", value: block } : undefined;
}

export function isStatusSection({ title }: Section): boolean {
  return !title.label && isName(title.text, "status");
}

function withoutMarks(block: Block): string {
  return readStatusValue(block).reduce((text, mark) => text.replace(mark.text, ""), block.text);
}

export function checkIn(blocks: readonly Block[]): CheckLine | undefined {
  return blocks.map(checkOf).find(Boolean);
}

function checkOf(block: Block): CheckLine | undefined {
  const field = block.text.includes("`") && !block.text.startsWith("[") ? fieldOf(block) : undefined;
  if (!field || !isName(field.name, "check")) return undefined;
  const [code, , command] = CODE.exec(field.value.text) ?? [];
  if (!code || !command?.trim()) return undefined;
  const stored = RESULT.exec(field.value.text.slice(code.length));
  const resultSpan = { at: field.value.at + code.length + (stored?.index ?? 0), text: stored?.[0] ?? "" };
  const result = stored
    ? {
        passed: stored[1] === "passed",
        at: stored[2] as string,
        files: stored[3] ? Number(stored[3]) : undefined,
      }
    : undefined;
  return { commandSpan: { at: field.value.at, text: code }, command: command.trim(), result, resultSpan };
}

function firstFilled(...readings: (() => Entry[])[]): Entry[] {
  for (const read of readings) {
    const entries = read();
    if (entries.length > 0) return entries;
  }
  return [];
}
