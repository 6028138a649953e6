/** Reads one phase or task, whichever shape it has, and keeps the positions that an edit needs. */
import { type Block, cellsOf, descendants, type Span } from "../../markdown/blocks.ts";
import { plainText } from "../../markdown/inline.ts";
import type { Check } from "../model.ts";
import { contentOf, endOf, type Field, fieldOf, type Section, subsections, unwrapped } from "./sections.ts";
import { opensWith, readSigned, readStatusValue, type Sign, statusOf } from "./signs.ts";
import { type Label, readTitle, withoutClosingHashes } from "./title.ts";
import { hasName, isName } from "./words.ts";

export interface Item {
  /** The heading, list item or table row. */
  readonly block: Block;
  readonly text: string;
  /** Where its text stands, from the first line to the last. */
  readonly textSpan: Span;
  readonly label?: Label;
  /** The signs that state its status. */
  readonly signs: readonly Sign[];
  /** Signs that repeat it, as in a heading above a status field. Edits keep them in step. */
  readonly echoes: readonly Sign[];
  readonly statusField?: Field;
  /** Where a remark such as `(skipped)` can go. */
  readonly line: Span;
  /** Where the cell that holds a row's text starts. */
  readonly textAt?: number;
  readonly tasks: readonly Item[];
  readonly checks: readonly CheckLine[];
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
const RESULT =
  / \((passed|failed) (\d{4}-\d\d-\d\dT[\d:.]{5,12}Z)(?:, (\d+) files?)?(?:, #([\w-]+))?(, closed)?\)/;

export function sectionItem(section: Section): Item {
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
      : step.title.signs.length > 0;
  const tasks = firstFilled(
    () => (isStepwise ? [] : listed),
    () => steps.filter(isTask).map((step) => headingItem(step)),
    () => tablesIn(content).flatMap((rows) => rowItems(rows).filter(({ signs }) => statusOf(signs))),
  );
  const statusField = statusFieldIn(isStepwise ? section.blocks : content) ?? unnamedStatus(section);
  return headingItem(section, statusField, tasks, checksIn(content));
}

export function bulletItem(item: Block): Item {
  const content = descendants(item);
  const { text, signs, label } = readTitle(item);
  const statusField = statusFieldIn(item.children);
  // Under a phase with a checkbox of its own, that box is what people tick.
  const stated = signs.some(({ kind }) => kind === "box")
    ? withoutEchoes(signs, statusField)
    : withEchoes(signs, statusField);
  return {
    block: item,
    text,
    label,
    ...stated,
    statusField,
    line: item,
    textSpan: item,
    tasks: listedTasks(content),
    checks: checksIn(content),
    end: item.end,
  };
}

/** The rows of a table that has a status column, or that `isPlan` says lists phases. */
export function rowItems([header, ...rows]: readonly Block[], isPlan = false): Item[] {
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
    const signs = status ? readStatusValue(status) : title.signs;
    const echoes = status ? title.signs : [];
    const number =
      isNumber && /^\d/.test(first.text)
        ? { series: "", number: others[0] as Span, span: others[0] as Span }
        : undefined;
    return [
      {
        block,
        text: title.text,
        label: first?.label ?? number,
        signs,
        echoes,
        line: status ?? line,
        textAt: line.at,
        textSpan: line,
        tasks: NONE,
        checks: NONE,
        end: block.end,
      },
    ];
  });
}

/** The outermost items of each list. A note or a blank line between two items does not split them. */
export function bulletsIn(blocks: readonly Block[]): Block[] {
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

function headingItem(
  section: Section,
  statusField = statusFieldIn(section.blocks),
  tasks: readonly Item[] = NONE,
  checks: readonly CheckLine[] = NONE,
): Item {
  const block = section.heading as Block;
  const { text, label } = section.title;
  const line = { at: block.at, text: withoutClosingHashes(block.text) };
  const { signs, echoes } = withEchoes(section.title.signs, statusField);
  return {
    block,
    text,
    label,
    signs,
    echoes,
    statusField,
    line,
    textSpan: line,
    tasks,
    checks,
    end: endOf(section),
  };
}

function withEchoes(signs: Sign[], field: Field | undefined): Pick<Item, "signs" | "echoes"> {
  return field ? { signs: readStatusValue(field.value), echoes: signs } : { signs, echoes: NONE };
}

function withoutEchoes(signs: Sign[], field: Field | undefined): Pick<Item, "signs" | "echoes"> {
  return { signs: field ? [...signs, ...readStatusValue(field.value)] : signs, echoes: [] };
}

/** Items that open with a checkbox or a tag, or failing those, with an emoji that states a status. */
function listedTasks(blocks: readonly Block[]): Item[] {
  const tasks = blocks.map(taskItem).filter((task) => task !== undefined);
  const boxed = tasks.filter(({ block }) => /^[*~`]{0,2}[[【]/.test(block.text));
  return boxed.length > 0 ? boxed : tasks;
}

function taskItem(block: Block): Item | undefined {
  if (block.kind !== "item" || statusFieldOf(block) || checkOf(block)) return undefined;
  const line = unwrapped(block);
  const { text, signs } = readSigned(line, "task");
  if (!signs[0] || !opensWith(line, signs[0])) return undefined;
  return {
    block,
    text,
    signs,
    echoes: NONE,
    line,
    textSpan: line,
    tasks: NONE,
    checks: NONE,
    end: block.end,
  };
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

export function isStatusSection({ title }: Section): boolean {
  return !title.label && isName(title.text, "status");
}

function withoutSigns(block: Block): string {
  return readStatusValue(block).reduce((text, sign) => text.replace(sign.text, ""), block.text);
}

export function checksIn(blocks: readonly Block[]): CheckLine[] {
  return blocks.flatMap((block) => checkOf(block) ?? NONE);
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
        fingerprint: stored[4],
        closed: stored[5] ? true : undefined,
      }
    : undefined;
  return { commandSpan: { at: field.value.at, text: code }, command: command.trim(), result, resultSpan };
}

function firstFilled(...readings: (() => Item[])[]): Item[] {
  for (const read of readings) {
    const run = read();
    if (run.length > 0) return run;
  }
  return [];
}
