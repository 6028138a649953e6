/** New phases and tasks, each modelled on what the file already has. */
import { PlankeepError } from "../../error.ts";
import { cellsOf, type Span, spanEnd } from "../../markdown/blocks.ts";
import { asCode, asRow, oneLine } from "../../markdown/inline.ts";
import { insert, replace, type Splice } from "../../markdown/splice.ts";
import type { Phase, Plan } from "../model.ts";
import { itemAt } from "../naming.ts";
import type { CheckLine } from "../reading/check-line.ts";
import type { Item } from "../reading/item.ts";
import { isYaml } from "../reading/outline.ts";
import { endOf, isCalled } from "../reading/sections.ts";
import { opensWith } from "../reading/sign.ts";
import { statusWordLike, symbolFor } from "../reading/words.ts";
import { cannotEdit, type Editable, type Editor, sameText } from "./edit.ts";
import { counter, type NewLine, nextPhase, taskOpenings } from "./numbering.ts";
import { statusLine } from "./restate.ts";
import { reopening } from "./status.ts";
import { checkLines, type NewPhase, taskMarkdown, titleMarkdown } from "./template.ts";
import { onlyTodos, todosLike } from "./todos.ts";

/** Adds tasks to a phase, which reopens it, and sets its first check if one is given. */
export function extendPhase(id: string, texts: readonly string[], check?: string): Editor {
  return (plan, outline) => {
    const phase = itemAt(plan, id) as Phase;
    const index = plan.phases.indexOf(phase);
    const item = outline.phases[index];
    if (!item) throw new PlankeepError("usage", `${id} is a task.`, "Give the id of a phase, such as 2.");
    if (item.block.kind === "row" && item.tasks.length === 0) throw rowHoldsNothing();
    if (check && isYaml(outline, item.block)) throw onlyTodos();
    const [old] = item.checks;
    const lines = [
      ...taskLines(outline, item, texts),
      ...checkLines({ check: old ? undefined : check }).map((line) => indentOf(item) + line),
    ];
    const splices = [
      ...(texts.length > 0 ? reopening(phase, item, outline) : []),
      ...(lines.length > 0 ? [afterTasks(item, lines.join("\n"))] : []),
      ...(check && old ? newCommand(old, check) : []),
    ];
    const took = (after: Plan) => {
      const { tasks = [], checks = [] } = after.phases[index] ?? {};
      const expected = [...phase.tasks.map(({ text }) => text), ...texts.map(oneLine)];
      return (
        after.phases.length === plan.phases.length &&
        tasks.map(({ text }) => text).join("\n") === expected.join("\n") &&
        (!check || checks[0]?.command === check)
      );
    };
    return { splices, took };
  };
}

export function addPhase(phase: NewPhase): Editor {
  return (plan, outline) => ({
    splices: [outline.phases.length > 0 ? phaseAfterLast(outline, phase) : firstPhase(outline, phase)],
    took: (after) => {
      const added = after.phases.at(-1);
      return (
        sameText(plan, { ...after, phases: after.phases.slice(0, -1) }) &&
        added?.status === "pending" &&
        added.title === oneLine(phase.title) &&
        added.tasks.length === phase.tasks.length
      );
    },
  });
}

/** Lines go after a phase's last task, or else straight under its title. */
export function afterTasks({ block, tasks, end, statusField }: Item, lines: string): Splice {
  const at = tasks.reduce((latest, task) => Math.max(latest, task.end), tasks.length > 0 ? 0 : block.end);
  // A blank line keeps the prose that follows from running on into the new list.
  const gap =
    tasks.length === 0 && at < end && (statusField?.block.kind !== "item" || statusField.block.at > at + 16)
      ? "\n"
      : "";
  return insert(at, `\n${lines}${gap}`);
}

/** How far in a phase's tasks stand. */
export function indentOf({ block, tasks }: Item): string {
  return block.kind === "item" && (tasks.length === 0 || tasks[0]?.block.parent)
    ? " ".repeat(block.opening.length)
    : "";
}

/** New tasks in the shape of a phase's last outermost one. */
function taskLines(outline: Editable, phase: Item, texts: readonly string[]): string[] {
  const { tasks } = phase;
  const model = tasks.findLast(({ block }) => block.parent === tasks[0]?.block.parent);
  if (texts.length === 0) return [];
  if (model && isYaml(outline, model.block)) return todosLike(model, texts, outline.takenIds());
  const next = taskOpenings(
    phase,
    outline.phases,
    outline.takenIds(),
    model?.block.opening ?? `${indentOf(phase)}- `,
  );
  return texts.map((text) => {
    const { opening, label } = next();
    if (model?.block.kind === "row") return rowLike(model, text, label);
    if (model?.block.kind !== "heading")
      return opening + taskMarkdown({ text }, label, pendingSignLike(model));
    const heading = `\n${opening}${label}${titleMarkdown(text, label)}`;
    return model.statusField
      ? `${heading}\n${statusLine({ status: "pending" }, tasks)}`
      : `${heading} ${symbolFor("pending")}`;
  });
}

/** The old command's result says nothing about the new one. */
function newCommand({ command, commandSpan, resultSpan }: CheckLine, wanted: string): Splice[] {
  return command === wanted ? [] : [replace(commandSpan, asCode(wanted)), replace(resultSpan, "")];
}

function firstPhase(outline: Editable, phase: NewPhase): Splice {
  const id = `${counter(outline.takenIds(), "")()}`;
  const heading = outline.sections.find(
    (section) => section.level > 1 && isCalled(section, "phases") && !isCalled(section, "current"),
  );
  const body = bodyOf(phase, taskOpenings({ id, hasOwnId: true, tasks: [] }, [], [], "- "));
  const text = [
    `### Phase ${id}: ${titleMarkdown(phase.title)}`,
    ...body,
    statusLine({ status: "pending" }, []),
  ].join("\n");
  return heading
    ? insert(endOf(heading), `\n\n${text}`)
    : insert(outline.source.trimEnd().length, `\n\n## Phases\n\n${text}`);
}

function phaseAfterLast(outline: Editable, phase: NewPhase): Splice {
  const { phases } = outline;
  const last = phases.at(-1) as Item;
  const { block } = last;
  if (isYaml(outline, block)) throw onlyTodos();
  const takenIds = outline.takenIds();
  const { id, label } = nextPhase(phases.findLast(({ label }) => label) ?? last, takenIds);
  const body = bodyOf(
    phase,
    taskOpenings({ id, hasOwnId: last.hasOwnId, tasks: [] }, phases, takenIds, "- "),
  );
  if (block.kind === "row") {
    if (body.length > 0) throw rowHoldsNothing();
    return insert(last.end, `\n${rowLike(last, phase.title, label)}`);
  }
  if (block.kind === "item") {
    const opening = block.opening.replace(/\d+/, id);
    const lead = `${pendingSignLike(last)} ${label}`;
    const lines = [
      opening + lead + titleMarkdown(phase.title, lead),
      ...body.map((line) => " ".repeat(opening.length) + line),
    ];
    return insert(last.end, `\n${lines.join("\n")}`);
  }
  const lead = block.kind === "line" ? `**${label.trim()}** ` : label;
  const heading =
    (block.kind === "line" ? "" : `${"#".repeat(block.level)} `) + lead + titleMarkdown(phase.title, lead);
  const needsStatus = body.length === 0 || phases.some(({ statusField }) => statusField);
  return insert(
    last.end,
    `\n\n${[heading, ...body, ...(needsStatus ? [statusLine({ status: "pending" }, phases)] : [])].join("\n")}`,
  );
}

function bodyOf(phase: NewPhase, next: () => NewLine): string[] {
  return [...phase.tasks.map((task) => `- ${taskMarkdown(task, next().label)}`), ...checkLines(phase)];
}

function rowLike(model: Item, text: string, label: string): string {
  const holds = (cell: Span, at = -1) => cell.at <= at && at <= spanEnd(cell);
  const word = model.signs.find(({ kind }) => kind === "word")?.text ?? "";
  return asRow(
    cellsOf(model.block).map((cell) => {
      const own = holds(cell, model.label?.span.at) ? label : "";
      if (holds(cell, model.words.at)) return own + titleMarkdown(text, own);
      return holds(cell, model.signs[0]?.at) ? statusWordLike(word, "pending") : own.replace(/:? $/, "");
    }),
  );
}

function pendingSignLike(model: Item | undefined): string {
  const sign = model?.signs[0];
  if (!model || !sign || sign.kind === "box" || !opensWith(model.block, sign)) return "[ ]";
  return sign.kind === "symbol" ? symbolFor("pending") : `[${statusWordLike(sign.text, "pending")}]`;
}

function rowHoldsNothing(): PlankeepError {
  return cannotEdit(
    "This plan's phases are rows of a table, and a row cannot hold tasks or a check.",
    "Add a phase with a title only, or edit the plan file directly.",
  );
}
