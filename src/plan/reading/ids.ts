/** Gives every phase and task an id: the one written on its line, or failing that its position. */
import { groupBy } from "../../group-by.ts";
import { type Span, sliceSpan, spanEnd } from "../../markdown/blocks.ts";
import type { Item } from "./item.ts";
import { isKnown, type Label } from "./title.ts";
import { tidy, type Worded } from "./worded.ts";
import { isName } from "./words.ts";

/** `2.1`, `T014`, or `Step 2:` and `2.`, which count within their phase. */
export type IdStyle = "dotted" | "coded" | "counted";

interface Styles {
  readonly dotted: boolean;
  readonly coded: boolean;
  /** No phase counts from 1 again, so `Task 3` is a whole name. */
  readonly runningTasks: boolean;
}

export const NUMERALS = [
  [..."一二三四五六七八九十"],
  "I II III IV V VI VII VIII IX X".split(" "),
  "ONE TWO THREE FOUR FIVE SIX SEVEN".split(" "),
];

const NUMBER = "(?:\\d{1,4}[a-z]?|[A-Z])(?:\\.\\d{1,4}){1,3}[a-z]?|\\d{1,4}[a-z]?";
const TASK_LABEL = new RegExp(
  `^[*_]{0,2}([A-Z]{1,5}-?(?=\\d+(?!\\.\\d+\\.? ))|[A-Z]{1,5}-?(?=\\d\\d)|[^\\s\\d*_]{2,9} ?(?=\\d))?(${NUMBER})[*_]{0,2}(?:([:：、]|[.)](?=[* ]))|( +[-—–](?= ))|(?= ))[*_]{0,2} *`,
);
/** Every label passes this, which is far cheaper to compile. */
const DIGIT_EARLY = /^\D{0,14}\d/;
/** What spec-kit puts after an id: `[P]` for work that can run in parallel, `[US1]` for its story. */
const TAGS = /^(?:\[(?:P|US[\d,/ US-]+)\] *)+/;

export function identify(phases: readonly Item[]): void {
  identifyPhases(phases);
  const numbered = phases.filter(({ tasks }) => tasks.some(mayHaveId));
  const tasks = numbered.flatMap((phase) => phase.tasks);
  const taskCount = phases.reduce((count, phase) => count + phase.tasks.length, 0);
  const styles = stylesInUse(numbered, tasks, taskCount);
  for (const phase of numbered) takeOwnIds(phase, styles);

  // Only an id with a dot can be that of a task as well.
  const own = phases.filter(({ id }) => id.includes(".")).concat(tasks.filter(({ hasOwnId }) => hasOwnId));
  const taken = new Set(own.map(({ id }) => id));
  if (taken.size < own.length) tellApart(own);
  const hasIds = tasks.some(hasWholeId);
  phases.forEach((phase) => void identifyRest(phase, taken, hasIds));
}

/** Makes a phase's tasks as they were before `identify`, since what counts as an id depends on the whole file. */
export function forgetIds({ tasks }: Item): void {
  tasks.forEach((task) => {
    task.hasOwnId = false;
    if (task.numbering) reword(task, task.numbering.whole, undefined);
  });
}

/** Such an id goes wherever its task goes, unlike a count within a phase. */
export function hasWholeId({ hasOwnId, label }: Item): boolean {
  return hasOwnId && label !== undefined && styleOf(label) !== "counted";
}

function identifyRest({ id, tasks }: Item, taken: Set<string>, hasIds: boolean): void {
  const prefix = `${id}.`;
  const isFree = ({ hasOwnId }: Item, index: number) => !hasOwnId && !taken.has(prefix + (index + 1));
  const hasPositions = taken.size === 0 || (!hasIds && tasks.every(isFree));
  tasks.forEach((task, index) => {
    if (!task.hasOwnId) task.id = hasPositions ? prefix + (index + 1) : idFromText(prefix, task.text, taken);
  });
}

function mayHaveId(task: Item): boolean {
  return task.hasOwnId || labelOf(task) !== undefined || listNumber(task) !== undefined;
}

function labelOf(task: Item): Label | undefined {
  if (task.label) return task.label;
  if (task.numbering === undefined) {
    const { line, text, words } = task;
    const label = taskLabel(task);
    task.numbering = label ? { label, whole: { text, words }, rest: afterLabel(line, words, label) } : null;
  }
  return task.numbering?.label;
}

/** The label that a task's text opens with. Whether it is an id depends on the rest of the file. */
export function taskLabel({ words }: Worded): Label | undefined {
  const found = DIGIT_EARLY.test(words.text) && TASK_LABEL.exec(words.text);
  if (!found || found[0].length === words.text.length) return undefined;
  const { 0: whole, 1: lead = "", 2: number = "", 3: separator, 4: dash } = found;
  const series = lead.trim();
  const isCode = lead !== "" && /^[A-Z]{1,5}-?$/.test(lead);
  const isSetOff = separator !== undefined || dash !== undefined || number.includes(".");
  if (!isCode && !(isSetOff && (series === "" || isName(series, "step")))) return undefined;
  const numberAt = whole.indexOf(number, whole.indexOf(lead) + lead.length);
  return {
    series: isCode ? series : series.toLowerCase(),
    number: sliceSpan(words, numberAt, numberAt + number.length),
    span: sliceSpan(words, 0, whole.length),
  };
}

export function styleOf({ series, number }: Label): IdStyle {
  return series !== "" && /^[A-Z]/.test(series) ? "coded" : number.text.includes(".") ? "dotted" : "counted";
}

/** A task's words without their label. */
export function afterLabel(line: Span, words: Span, { span }: Label): Worded {
  const start = spanEnd(span) - line.at;
  const tags = line.text[start] === "[" ? TAGS.exec(line.text.slice(start)) : null;
  return tidy(line, start + (tags?.[0].length ?? 0), spanEnd(words) - line.at);
}

/**
 * The id of a line that was typed with none, among lines that have one. Its position would be another line's id,
 * now or later, so this comes from its text.
 */
export function idFromText(prefix: string, text: string, taken: Set<string>): string {
  let hash = 0;
  for (let index = 0; index < text.length; index++)
    hash = (Math.imul(hash, 31) + text.charCodeAt(index)) >>> 0;
  const hashed = prefix + (0xa00 + (hash % 0x600)).toString(16);
  const id = taken.has(hashed) ? `${hashed}-${taken.size}` : hashed;
  taken.add(id);
  return id;
}

/** Where an id occurs twice, as after a merge, it names neither: they become `2.4a` and `2.4b`. */
export function tellApart(things: readonly { id: string }[]): void {
  for (const namesakes of groupBy(things, ({ id }) => id).filter(({ length }) => length > 1)) {
    for (const [index, thing] of namesakes.entries())
      thing.id += index < 26 ? String.fromCharCode(97 + index) : `-${index + 1}`;
  }
}

function identifyPhases(phases: readonly Item[]): void {
  const hasLetters = phases.some(
    ({ label }) => label?.number.text.length === 1 && /[A-H]/.test(label.number.text),
  );
  const series = phases[0]?.label?.series;
  const isOneSeries = phases.length > 1 && phases.every(({ label }) => label?.series === series);
  const labelled = phases.map(({ label }) =>
    label && (isOneSeries || isKnown(label)) ? asDigits(label.number.text, hasLetters) : undefined,
  );
  const numbers = labelled.filter(Boolean).length * 2 >= phases.length ? labelled : listNumbers(phases);
  const taken = new Set(numbers.filter((number) => number !== undefined));
  phases.forEach((phase, index) => {
    phase.hasOwnId = numbers[index] !== undefined;
    phase.id =
      numbers[index] ?? (taken.has(`${index + 1}`) ? idFromText("p", phase.text, taken) : `${index + 1}`);
  });
  if (taken.size < phases.length) tellApart(phases);
}

/** `1.5 GB` and `S3 bucket` open like ids, so a style counts only where the file bears it out. */
function stylesInUse(phases: readonly Item[], tasks: readonly Item[], taskCount: number): Styles {
  const labels: Record<IdStyle, Label[]> = { dotted: [], coded: [], counted: [] };
  tasks.forEach((task) => {
    const label = labelOf(task);
    if (label) labels[styleOf(label)].push(label);
  });
  const distinct = (found: readonly Label[]) =>
    new Set(found.map(({ series, number }) => series + number.text)).size;
  const countsItsTasks = ({ id, tasks }: Item) =>
    tasks.some((task) => {
      const number = labelOf(task)?.number.text;
      return (
        number?.startsWith(`${id}.`) && Number.parseInt(number.slice(id.length + 1), 10) <= tasks.length + 1
      );
    });
  const [codes, counts] = [labels.coded, labels.counted.filter(({ series }) => series === "task")];
  const dotted = labels.dotted.length;
  const isSpecKit = codes.some(({ series, number }) => series === "T" && number.text.length > 2);
  return {
    dotted: dotted > 1 || (dotted === 1 && (taskCount <= 2 || phases.some(countsItsTasks))),
    coded: isSpecKit || distinct(codes) > Math.max(1, taskCount / 2),
    runningTasks: counts.length > 0 && distinct(counts) === counts.length,
  };
}

function takeOwnIds(phase: Item, styles: Styles): void {
  const counts = phase.tasks.map(countOf);
  const isCounted = counts.some(Boolean) && areDistinct(counts.filter(Boolean));
  phase.tasks.forEach((task, index) => {
    const label = labelOf(task);
    const count = isCounted && counts[index];
    const style = label && styleOf(label);
    const isWhole = label && style && style !== "counted" && styles[style];
    if (task.hasOwnId || !(isWhole || count)) return;
    task.hasOwnId = true;
    if (isWhole) task.id = (style === "coded" ? label.series : "") + label.number.text;
    else task.id = label?.series === "task" && styles.runningTasks ? `T${count}` : `${phase.id}.${count}`;
    if (task.numbering && task.block.kind !== "row" && (isWhole || style === "counted"))
      reword(task, task.numbering.rest, label);
  });
}

function countOf(task: Item): string | undefined {
  const label = labelOf(task);
  return label && styleOf(label) === "counted" && isKnown(label) ? label.number.text : listNumber(task);
}

function reword(task: Item, { text, words }: Worded, label: Label | undefined): void {
  task.text = text;
  task.words = words;
  task.label = label;
}

function asDigits(number: string, hasLetters: boolean): string {
  if (/^\d/.test(number) || hasLetters) return number.replace("–", "-");
  const value = Math.max(...NUMERALS.map((numerals) => numerals.indexOf(number.toUpperCase()))) + 1;
  const [, tens, units] = /^(.?)十(.?)$/.exec(number) ?? [];
  if (tens === undefined || value > 0) return value > 0 ? `${value}` : number.replace("零", "0");
  return asDigits(tens || "1", false) + asDigits(units || "0", false);
}

function listNumbers(phases: readonly Item[]): (string | undefined)[] {
  const numbers = phases.map(listNumber);
  return areDistinct(numbers) ? numbers : [];
}

function listNumber({ block }: Item): string | undefined {
  return block.kind === "item" && block.opening.length > 2 ? /\d+/.exec(block.opening)?.[0] : undefined;
}

function areDistinct(numbers: readonly (string | undefined)[]): boolean {
  return !numbers.includes(undefined) && new Set(numbers).size === numbers.length;
}
