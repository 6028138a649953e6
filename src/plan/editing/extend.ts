/** Additions to a plan, each modelled on what the file already has. */
import { PlankeepError } from "../../error.ts";
import { type Block, cellsOf, type Span, spanEnd } from "../../markdown/blocks.ts";
import { asCode, asMarkdown, oneLine, plainText } from "../../markdown/inline.ts";
import { insert, replace, type Splice } from "../../markdown/splice.ts";
import { isOpen, type NoteKind, type Phase, type Plan } from "../model.ts";
import { bulletsIn, type CheckLine, type Item } from "../reading/items.ts";
import { noteText } from "../reading/notes.ts";
import type { Outline } from "../reading/outline.ts";
import { endOf, isCalled } from "../reading/sections.ts";
import { opensWith } from "../reading/signs.ts";
import { isKnown } from "../reading/title.ts";
import { hasName, statusWordLike, symbolFor } from "../reading/words.ts";
import { type Editor, itemAt, sameText } from "./edit.ts";
import { restate, statusLine } from "./restate.ts";
import { checkLine, LOG_HEADINGS, type NewPhase, taskMarkdown, titleMarkdown } from "./template.ts";

/** Adds tasks to a phase, which reopens it, and sets its check if one is given. */
export function extendPhase(id: string, texts: readonly string[], check?: string): Editor {
  return (plan, outline) => {
    const phase = itemAt(plan, id) as Phase;
    const item = outline.phases[Number(phase.id) - 1];
    if (!item || !phase.tasks)
      throw new PlankeepError("usage", `${id} is a task.`, "Give the id of a phase, such as 2.");
    if (item.block.kind === "row" && item.tasks.length === 0) throw rowHoldsNothing();
    const reopens = texts.length > 0 && !isOpen(phase) && item.signs.length + item.echoes.length > 0;
    const splices = [
      ...(reopens ? restate(item, { status: "in_progress" }, outline.phases) : []),
      ...newLines(item, texts, item.checks[0] ? undefined : check),
      ...(check && item.checks[0] ? newCommand(item.checks[0], check) : []),
    ];
    const took = (after: Plan) => {
      const { tasks: now = [], checks = [] } = after.phases[Number(phase.id) - 1] ?? {};
      const expected = [...phase.tasks.map(({ text }) => text), ...texts.map(oneLine)];
      return (
        after.phases.length === plan.phases.length &&
        now.map(({ text }) => text).join("\n") === expected.join("\n") &&
        (!check || checks[0]?.command === check)
      );
    };
    return { splices, took };
  };
}

export function addPhase(phase: NewPhase): Editor {
  return (plan, outline) => ({
    splices: [phaseSplice(outline, phase)],
    took: (after) => {
      const added = after.phases.at(-1);
      const rest = { ...after, phases: after.phases.slice(0, -1) };
      return (
        sameText(plan, rest) &&
        added?.status === "pending" &&
        added.title === oneLine(phase.title) &&
        added.tasks.length === phase.tasks.length
      );
    },
  });
}

export function addNote(log: NoteKind, text: string): Editor {
  return (plan, outline) => ({
    splices: [noteSplice(outline, log, text)],
    took: (after) => sameText(plan, after) && after[log].length > plan[log].length,
  });
}

/** Tasks and a check go after a phase's last task, or else straight under its title. */
function newLines(
  { block, tasks, end, statusField }: Item,
  texts: readonly string[],
  check?: string,
): Splice[] {
  const last = tasks.at(-1);
  const isNested = block.kind === "item" && (!last || last.block.parent !== undefined);
  const indent = isNested ? " ".repeat(block.opening.length) : "";
  const lines = texts.map((text, index) =>
    last ? lineLike(tasks, text, index + 1) : `${indent}- ${taskMarkdown({ text })}`,
  );
  if (check) lines.push(indent + checkLine(check));
  const at = tasks.reduce((latest, task) => Math.max(latest, task.end), last ? 0 : block.end);
  // A blank line keeps the prose that follows from running on into the new list.
  const gap = !last && at < end && !statusField ? "\n" : "";
  return lines.length > 0 ? [insert(at, `\n${lines.join("\n")}${gap}`)] : [];
}

/** The old command's result says nothing about the new one. */
function newCommand({ command, commandSpan, resultSpan }: CheckLine, wanted: string): Splice[] {
  return command === wanted ? [] : [replace(commandSpan, asCode(wanted)), replace(resultSpan, "")];
}

function phaseSplice({ source, sections, phases }: Outline, phase: NewPhase): Splice {
  const last = phases.at(-1);
  const body = [
    ...phase.tasks.map((task) => `- ${taskMarkdown(task)}`),
    ...(phase.check ? [checkLine(phase.check)] : []),
  ];
  if (!last) {
    const heading = sections.find(
      (section) => section.level > 1 && isCalled(section, "phases") && !isCalled(section, "current"),
    );
    const text = [
      `### Phase 1: ${titleMarkdown(phase.title)}`,
      ...body,
      statusLine({ status: "pending" }, []),
    ].join("\n");
    return heading
      ? insert(endOf(heading), `\n\n${text}`)
      : insert(source.trimEnd().length, `\n\n## Phases\n\n${text}`);
  }
  const { block } = last;
  if (block.kind === "row") {
    if (body.length > 0) throw rowHoldsNothing();
    return insert(last.end, `\n${rowLike(last, phase.title, 1)}`);
  }
  const label = block.kind === "line" ? `**${nextLabel(last, 1).trim()}** ` : nextLabel(last, 1);
  const lead = block.kind === "item" ? `${pendingSignLike(last)} ${label}` : label;
  const title = lead + titleMarkdown(phase.title, lead);
  if (block.kind === "item") {
    const opening = nextOpening(block, 1);
    const lines = [opening + title, ...body.map((line) => " ".repeat(opening.length) + line)];
    return insert(last.end, `\n${lines.join("\n")}`);
  }
  const heading = block.kind === "heading" ? `${"#".repeat(block.level)} ${title}` : title;
  const needsStatus = body.length === 0 || phases.some(({ statusField }) => statusField);
  return insert(
    last.end,
    `\n\n${[heading, ...body, ...(needsStatus ? [statusLine({ status: "pending" }, phases)] : [])].join("\n")}`,
  );
}

/** A new task in the shape of those that a phase has. */
function lineLike(tasks: readonly Item[], text: string, step: number): string {
  const model = tasks.findLast(
    ({ block }) => block.opening.length <= (tasks[0] as Item).block.opening.length + 1,
  ) as Item;
  const { block } = model;
  if (block.kind === "row") return rowLike(model, text, step);
  if (block.kind === "item") return nextOpening(block, step) + taskMarkdown({ text }, pendingSignLike(model));
  const heading = `\n${block.opening}${nextLabel(model, step)}${titleMarkdown(text)}`;
  return model.statusField
    ? `${heading}\n${statusLine({ status: "pending" }, tasks)}`
    : `${heading} ${symbolFor("pending")}`;
}

function rowLike(model: Item, text: string, step: number): string {
  const holds = (cell: Span, at = -1) => cell.at <= at && at <= spanEnd(cell);
  const word = model.signs.find(({ kind }) => kind === "word")?.text ?? "";
  return row(
    cellsOf(model.block).map((cell) => {
      const label = holds(cell, model.label?.span.at) ? nextLabel(model, step) : "";
      if (holds(cell, model.textAt)) return label + titleMarkdown(text);
      return holds(cell, model.signs[0]?.at) ? statusWordLike(word, "pending") : label.trim();
    }),
  );
}

function pendingSignLike({ block, signs: [sign] }: Item): string {
  if (!sign || sign.kind === "box" || !opensWith(block, sign)) return "[ ]";
  return sign.kind === "symbol" ? symbolFor("pending") : `[${statusWordLike(sign.text, "pending")}]`;
}

function nextOpening({ opening }: Block, step: number): string {
  return opening.replace(/\d+/, (number) => `${Number(number) + step}`);
}

function nextLabel({ label }: Item, step: number): string {
  if (!label || !isKnown(label)) return "";
  const { span, number } = label;
  const text =
    span.text.slice(0, number.at - span.at) +
    nextNumber(number.text, step) +
    span.text.slice(spanEnd(number) - span.at);
  return /[\s：｜、]$/.test(text) ? text : `${text}${span.text === number.text ? "" : ":"} `;
}

/** Counts on in digits or in the model's own script. A number that is spelled out is repeated. */
function nextNumber(model: string, step: number): string {
  const series = ["一二三四五六七八九十", "ABCDEFGH"].find(
    (each) => model.length === 1 && each.includes(model),
  );
  if (series) return series[series.indexOf(model) + step] ?? `${series.indexOf(model) + step + 1}`;
  return model.replace(/(\d+)[a-z]?$/i, (_, count) => `${Number(count) + step}`);
}

function noteSplice(outline: Outline, log: NoteKind, text: string): Splice {
  const markdown = asMarkdown(text, noteText);
  const sections = outline.notes[log].sections;
  const section = sections.find(({ title }) => title.text === LOG_HEADINGS[log]) ?? sections[0];
  if (!section) return insert(outline.source.trimEnd().length, `\n\n## ${LOG_HEADINGS[log]}\n- ${markdown}`);
  const last = section.blocks.findLast(({ kind, parent }) => kind !== "line" && !parent);
  if (last?.kind === "row") {
    const names = cellsOf(section.blocks.find(({ group }) => group === last.group) as Block);
    const column = Math.max(
      0,
      names.findIndex((name) => hasName(plainText(name.text), log)),
    );
    return insert(last.end, `\n${row(names.map((_, index) => (index === column ? markdown : "")))}`);
  }
  const item = bulletsIn(section.blocks).at(-1);
  if (item) return insert(item.end, `\n${nextOpening(item, 1).trimEnd()} ${markdown}`);
  const end = section.blocks.at(-1)?.end;
  return end ? insert(end, `\n\n- ${markdown}`) : insert((section.heading as Block).end, `\n- ${markdown}`);
}

function row(cells: readonly string[]): string {
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}

function rowHoldsNothing(): PlankeepError {
  return new PlankeepError(
    "cannot-edit",
    "This plan's phases are rows of a table, and a row cannot hold tasks or a check.",
    "Add a phase with a title only, or edit the plan file directly.",
  );
}
