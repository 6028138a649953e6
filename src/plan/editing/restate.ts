/** Writes a status into a phase or a task, in the way that its file already writes statuses. */
import { spanEnd } from "../../markdown/blocks.ts";
import { asMarkdown, blankComments } from "../../markdown/inline.ts";
import { insert, replace, type Splice } from "../../markdown/splice.ts";
import type { Status } from "../model.ts";
import type { Item } from "../reading/item.ts";
import { opensWith, reasonOf, type Sign, statusOf } from "../reading/sign.ts";
import { isUnknownBox, readSigned } from "../reading/signs.ts";
import { isPointerWord, statusWordLike, symbolFor } from "../reading/words.ts";

export interface Restatement {
  readonly status: Status;
  readonly reason?: string;
}

export function restate(item: Item, wanted: Restatement, peers: readonly Item[]): Splice[] {
  const { status, reason } = wanted;
  const { signs } = item;
  const box = boxFor(status, peers);
  // An empty box says only that the work is open, and an emoji or a leading tag has no room for a reason.
  const suffices = (sign: Sign) => !reason && !sign.remark && (sign.kind !== "box" || box !== undefined);
  const isSaid = signs.some(suffices);
  const carrier = signs.findLast((sign) => sign.kind === "word" && !opensWith(item.block, sign));

  const splices = [...signs, ...item.echoes].flatMap((sign): Splice[] => {
    if (sign.remark && isSaid && signs.includes(sign)) return [replace(sign.remark, "")];
    if (sign.kind === "box")
      return sign.status === status && !isUnknownBox(sign) ? [] : [replace(sign, box ?? " ")];
    if (sign.kind === "symbol") return sign.status === status ? [] : [replace(sign, symbolFor(status))];
    const saysIt = sign.status === status && !isPointerWord(sign.text);
    if (saysIt && !reason) return [];
    const word = saysIt ? sign.text : wordAmong(peers, sign.text, status);
    const why = sign === carrier ? reasonAfter(reason) : "";
    if (!sign.text) return [replace(sign, intoEmptyPlace(item, word + why))];
    return [replace(sign, word), sign.reason ? replace(sign.reason, why) : insert(spanEnd(sign), why)];
  });
  if (isSaid || carrier) return splices;

  const textEnd = item.line.at + blankComments(item.line.text).length;
  const remark = insert(
    textEnd,
    ` (${wordAmong(peers, "", status).replace("_", " ")}${reasonAfter(reason)})`,
  );
  return [...splices, ...(signs.length > 0 ? [remark] : firstSign(item, wanted, peers, remark))];
}

/** The line that states a status under a heading, modelled on another phase's if there is one. */
export function statusLine({ status, reason }: Restatement, peers: readonly Item[]): string {
  const model = peers.find(({ statusField }) => statusField?.name);
  const field = model?.statusField;
  const lead =
    field && !field.block.text.startsWith("[")
      ? field.block.opening + field.block.text.slice(0, field.value.at - field.block.at)
      : "- **Status:** ";
  const word = wordAmong(peers, model?.signs.find(({ kind }) => kind === "word")?.text ?? "", status);
  return lead + word + reasonAfter(reason);
}

/** Gives a status to an item that has no sign yet. */
function firstSign(item: Item, wanted: Restatement, peers: readonly Item[], remark: Splice): Splice[] {
  const { block } = item;
  const { status, reason } = wanted;
  const model = peers.find(({ signs }) => statusOf(signs));
  const hasSymbols =
    model !== undefined && !model.statusField && model.signs[0]?.kind === "symbol" && !reason;
  if (hasSymbols) {
    const leads = (model.signs[0] as Sign).at === model.block.at;
    return [leads ? insert(block.at, `${symbolFor(status)} `) : insert(remark.at, ` ${symbolFor(status)}`)];
  }
  if (block.kind === "row" || (model && !model.statusField && model.signs[0]?.kind === "word"))
    return [remark];
  if (block.kind === "item") {
    const box = insert(block.at, status === "complete" ? "[x] " : "[ ] ");
    return status === "complete" || status === "pending" ? [box] : [box, remark];
  }
  const line = statusLine(wanted, peers);
  const last = item.tasks.findLast(
    (task) => task.block.kind === "item" && !task.block.parent && task.end <= item.end,
  );
  // A blank line keeps the prose that follows a heading from running on into the new line.
  return [
    last ? insert(last.end, `\n${line}`) : insert(block.end, `\n${line}${item.end > block.end ? "\n" : ""}`),
  ];
}

/** A box can say "in progress" only where the file already has one that does. */
function boxFor(status: Status, peers: readonly Item[]): string | undefined {
  if (status === "complete" || status === "pending") return status === "complete" ? "x" : " ";
  return peers.find(({ signs: [sign] }) => sign?.kind === "box" && sign.status === status)?.signs[0]?.text;
}

export function reasonAfter(reason: string | undefined): string {
  if (!reason) return "";
  // A bar would end a table cell.
  const read = (markdown: string) =>
    markdown.includes("|")
      ? undefined
      : reasonOf(readSigned({ at: 0, text: `a (blocked: ${markdown})` }, "task").signs);
  return `: ${asMarkdown(reason, read)}`;
}

/** A status field may be blank, or worded in a way that we do not know. Such wording is kept, after ours. */
function intoEmptyPlace({ statusField, line }: Item, said: string): string {
  if (blankComments((statusField?.value ?? line).text)) return `${said} — `;
  return statusField && !statusField.value.text ? ` ${said}` : said;
}

/** The word that the file already uses for a status, or else ours in the same language. */
function wordAmong(peers: readonly Item[], model: string, status: Status): string {
  let anyWord = "";
  for (const { signs } of peers) {
    const word = signs.find((sign) => sign.kind === "word" && sign.status && !isPointerWord(sign.text));
    if (word?.status === status) return word.text;
    anyWord ||= word?.text ?? "";
  }
  return statusWordLike((isPointerWord(model) ? "" : model) || anyWord, status);
}
