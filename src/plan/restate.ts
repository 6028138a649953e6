/** Writes a status into a phase or a task, in the way that its file already writes statuses. */
import { spanEnd } from "./blocks.ts";
import type { Entry } from "./entry.ts";
import { asMarkdown, blankComments } from "./inline.ts";
import { type Mark, readMarked, reasonOf, statusOf } from "./marks.ts";
import type { Status } from "./model.ts";
import { insert, replace, type Splice } from "./splice.ts";
import { statusWordLike, symbolFor } from "./words.ts";

export interface Restatement {
  readonly status: Status;
  readonly reason?: string;
}

export function restate(entry: Entry, wanted: Restatement, peers: readonly Entry[]): Splice[] {
  const { status, reason } = wanted;
  const wordFor = (model = "") => wordAmong(peers, model, status);
  const hasBox = entry.marks.some(({ kind }) => kind === "box");
  const boxSaysAll = hasBox && (status === "complete" || status === "pending");
  const word = entry.marks.find(({ kind }) => kind === "word");
  const isTag =
    word !== undefined &&
    entry.block.kind !== "row" &&
    !entry.statusField &&
    !word.remark &&
    !word.reason &&
    word.at < entry.block.at + 4;

  const splices = [...entry.marks, ...entry.echoes].flatMap((mark): Splice[] => {
    if (mark.kind === "box") return rewriteBox(mark, status);
    if (mark.kind === "symbol") return mark.status === status ? [] : [replace(mark, symbolFor(status))];
    if (mark.remark && boxSaysAll) return [replace(mark.remark, "")];
    const why = mark === word && !isTag ? reasonAfter(reason) : "";
    const keepsReason = mark.status === status && !reason;
    const rewritten =
      mark.status === status ? mark.text : wordFor(mark.text) + (isBeforeProse(mark, entry) ? " — " : "");
    const isBare = !mark.text && entry.statusField && /[:：*]$/.test(entry.statusField.block.text);
    return [replace(mark, (isBare ? " " : "") + rewritten), ...(keepsReason ? [] : placeReason(mark, why))];
  });

  const isStated = word ? !(isTag && reason) : !reason && (boxSaysAll || (!hasBox && entry.marks.length > 0));
  if (isStated) return splices;
  const textEnd = entry.line.at + blankComments(entry.line.text).trimEnd().length;
  const remark = ` (${wordFor(word?.text).replace("_", " ")}${reasonAfter(reason)})`;
  if (entry.marks.length > 0) return [...splices, insert(textEnd, remark)];
  return [...splices, ...firstMark(entry, wanted, peers, insert(textEnd, remark))];
}

/** The line that states a status under a heading, modelled on another phase's if there is one. */
export function statusLine({ status, reason }: Restatement, peers: readonly Entry[]): string {
  const model = peers.find(({ statusField }) => statusField?.name);
  const field = model?.statusField;
  const lead =
    field && !field.block.text.startsWith("[")
      ? field.block.opening + field.block.text.slice(0, field.value.at - field.block.at)
      : "- **Status:** ";
  const word = wordAmong(peers, model?.marks.find(({ kind }) => kind === "word")?.text ?? "", status);
  return lead + word + reasonAfter(reason);
}

/** Gives a status to an entry that has no mark yet. */
function firstMark(entry: Entry, wanted: Restatement, peers: readonly Entry[], remark: Splice): Splice[] {
  const { block } = entry;
  const { status, reason } = wanted;
  const model = peers.find(({ marks }) => statusOf(marks));
  const hasSymbols =
    model !== undefined && !model.statusField && model.marks[0]?.kind === "symbol" && !reason;
  if (hasSymbols) {
    const leads = (model.marks[0] as Mark).at === model.block.at;
    return [leads ? insert(block.at, `${symbolFor(status)} `) : insert(remark.at, ` ${symbolFor(status)}`)];
  }
  if (block.kind === "row" || (model && !model.statusField && model.marks[0]?.kind === "word"))
    return [remark];
  if (block.kind === "item") {
    const box = insert(block.at, status === "complete" ? "[x] " : "[ ] ");
    return status === "complete" || status === "pending" ? [box] : [box, remark];
  }
  const line = statusLine(wanted, peers);
  const last = entry.tasks.findLast(
    (task) => task.block.kind === "item" && !task.block.parent && task.end <= entry.end,
  );
  // A blank line keeps the prose that follows a heading from running on into the new line.
  return [
    last ? insert(last.end, `\n${line}`) : insert(block.end, `\n${line}${entry.end > block.end ? "\n" : ""}`),
  ];
}

function rewriteBox(mark: Mark, status: Status): Splice[] {
  if (mark.status === status) return [];
  return [replace(mark, status === "complete" ? "x" : " ")];
}

/** Puts a reason after a status word, in place of the one that it has. */
function placeReason(mark: Mark, why: string): Splice[] {
  if (mark.reason) return [replace(mark.reason, why)];
  return why ? [insert(spanEnd(mark), why)] : [];
}

function reasonAfter(reason: string | undefined): string {
  if (!reason) return "";
  const read = (markdown: string) =>
    reasonOf(readMarked({ at: 0, text: `a (blocked: ${markdown})` }, "task").marks);
  return `: ${asMarkdown(reason, read).replaceAll("|", "&#124;")}`;
}

/** Whether this is the empty place in front of a status that is worded in a way we do not know. */
function isBeforeProse(mark: Mark, entry: Entry): boolean {
  const value = entry.statusField?.value ?? entry.line;
  return !mark.text && blankComments(value.text).trim() !== "";
}

/** The word that the file already uses for a status, or else ours in the same language. */
function wordAmong(peers: readonly Entry[], model: string, status: Status): string {
  let anyWord = "";
  for (const { marks } of peers) {
    const word = marks.find((mark) => mark.kind === "word" && mark.status);
    if (word?.status === status) return word.text;
    anyWord ||= word?.text ?? "";
  }
  return statusWordLike(model || anyWord, status);
}
