/** Writes a status into a phase or a task, in the way that its file already writes statuses. */
import { spanEnd } from "../../markdown/blocks.ts";
import { asMarkdown, blankComments } from "../../markdown/inline.ts";
import { insert, replace, type Splice } from "../../markdown/splice.ts";
import type { Status } from "../model.ts";
import type { Entry } from "../reading/entry.ts";
import { type Mark, opensWith, readMarked, reasonOf, statusOf } from "../reading/marks.ts";
import { statusWordLike, symbolFor } from "../reading/words.ts";

export interface Restatement {
  readonly status: Status;
  readonly reason?: string;
}

export function restate(entry: Entry, wanted: Restatement, peers: readonly Entry[]): Splice[] {
  const { status, reason } = wanted;
  const { marks } = entry;
  // An empty box says only that the work is open, and an emoji or a leading tag has no room for a reason.
  const suffices = (mark: Mark) =>
    !reason && !mark.remark && (mark.kind !== "box" || status === "complete" || status === "pending");
  const isSaid = marks.some(suffices);
  const carrier = marks.findLast((mark) => mark.kind === "word" && !opensWith(entry.block, mark));

  const splices = [...marks, ...entry.echoes].flatMap((mark): Splice[] => {
    if (mark.remark && isSaid && marks.includes(mark)) return [replace(mark.remark, "")];
    if (mark.kind === "box")
      return mark.status === status ? [] : [replace(mark, status === "complete" ? "x" : " ")];
    if (mark.kind === "symbol") return mark.status === status ? [] : [replace(mark, symbolFor(status))];
    if (mark.status === status && !reason) return [];
    const word = mark.status === status ? mark.text : wordAmong(peers, mark.text, status);
    const why = mark === carrier ? reasonAfter(reason) : "";
    if (!mark.text) return [replace(mark, intoEmptyPlace(entry, word + why))];
    return [replace(mark, word), mark.reason ? replace(mark.reason, why) : insert(spanEnd(mark), why)];
  });
  if (isSaid || carrier) return splices;

  const textEnd = entry.line.at + blankComments(entry.line.text).length;
  const remark = insert(
    textEnd,
    ` (${wordAmong(peers, "", status).replace("_", " ")}${reasonAfter(reason)})`,
  );
  return [...splices, ...(marks.length > 0 ? [remark] : firstMark(entry, wanted, peers, remark))];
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

function reasonAfter(reason: string | undefined): string {
  if (!reason) return "";
  // A bar would end a table cell.
  const read = (markdown: string) =>
    markdown.includes("|")
      ? undefined
      : reasonOf(readMarked({ at: 0, text: `a (blocked: ${markdown})` }, "task").marks);
  return `: ${asMarkdown(reason, read)}`;
}

/** A status field may be blank, or worded in a way that we do not know. Such wording is kept, after ours. */
function intoEmptyPlace({ statusField, line }: Entry, said: string): string {
  if (blankComments((statusField?.value ?? line).text)) return `${said} — `;
  return statusField && !statusField.value.text ? ` ${said}` : said;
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
