/** Rules, decisions and errors. */
import { type Block, cellsOf, type Span, sliceSpan } from "../../markdown/blocks.ts";
import { blankComments, plainText } from "../../markdown/inline.ts";
import type { NoteKind } from "../model.ts";
import { isWrapped, unwrapped } from "./fields.ts";
import { idFromText, tellApart } from "./ids.ts";
import { tablesIn } from "./rows.ts";
import { contentOf, isCalled, isShort, type Section } from "./sections.ts";
import { isName } from "./words.ts";

export interface NoteList {
  readonly sections: readonly Section[];
  readonly items: readonly NoteItem[];
}

export interface NoteItem {
  id: string;
  readonly hasOwnId: boolean;
  readonly text: string;
  readonly date?: string;
  readonly block: Block;
  /** Where its text stands, without id and date. In a row, each cell has a part. */
  readonly parts: readonly Span[];
}

export const NOTE_LETTERS = { rules: "R", decisions: "D", errors: "E" };

const PLACEHOLDER =
  /^[(（[]?(?:none(?: yet| so far)?|n\/a|tbd|暂无|暫無|无|無|なし|없음|[-—–\d\s]*)[.。]?[)）\]]?$/i;
const OWN_ID = /^\*{0,2}([RDE]-?\d{1,4})(?:\*{0,2}(?:[:：.)]| +[-—–])\*{0,2}(?: +|$)|\*\* +|$)/;
const DATE_FIRST = /^[([]?(\d{4}-\d\d-\d\d)[)\]]?(?:$|[:：]? +(?:[-—–] +)?)/;
/** Ours, and the field with which an ExecPlan's decision ends. */
const DATE_LAST = /(?<! ) +(?:\((\d{4}-\d\d-\d\d)\)|Date\/Author: +(\d{4}-\d\d-\d\d).*)$/;

export function readNotes(
  sections: readonly Section[],
  isOutsidePhases: (block: Block) => boolean,
): Record<NoteKind, NoteList> {
  const list = (kind: NoteKind) => {
    const named = sections.filter((section) => holdsNotes(section, kind));
    const blocks = [...new Set(named.flatMap(contentOf))].filter(isOutsidePhases);
    return { sections: named, items: notesIn(blocks, NOTE_LETTERS[kind]) };
  };
  return { rules: list("rules"), decisions: list("decisions"), errors: list("errors") };
}

/** Reads one note from its line, or from the cells of its row. */
export function readNote(cells: readonly Span[], letter: string): Omit<NoteItem, "block"> {
  let id = "";
  let date: string | undefined;
  const parts = cells.flatMap((cell) => {
    let part = { at: cell.at, text: blankComments(cell.text) };
    const own = id ? null : OWN_ID.exec(part.text);
    if (own?.[1]?.startsWith(letter)) [id, part] = [own[1], sliceSpan(part, own[0].length)];
    const last = DATE_LAST.exec(part.text);
    const first = last ? null : DATE_FIRST.exec(part.text);
    date ??= last?.[1] ?? last?.[2] ?? first?.[1];
    part = sliceSpan(part, first?.[0].length ?? 0, last?.index);
    return part.text.length < 40 && PLACEHOLDER.test(part.text.replace(/[*_]/g, "")) ? [] : part;
  });
  return { id, hasOwnId: id !== "", date, parts, text: parts.map(({ text }) => plainText(text)).join(" — ") };
}

/** "Validation rules" and "Error handling" are about the work, and are not records of it. */
function holdsNotes(section: Section, kind: NoteKind): boolean {
  const { text } = section.title;
  if (kind === "rules") return isName(text, kind);
  return isShort(section) && isCalled(section, kind) && !/handling|messages|codes|处理|處理/i.test(text);
}

function notesIn(blocks: readonly Block[], letter: string): NoteItem[] {
  const headers = new Set(tablesIn(blocks).map(([header]) => header));
  // A rule that was typed with no bullet still binds.
  const isNote = (block: Block) =>
    block.kind === "line"
      ? letter === "R" && !isWrapped(block) && !/^_.*_$|[:：]$/.test(block.text)
      : !headers.has(block);
  const notes = blocks
    .filter((block) => !block.parent && isNote(block))
    .map((block) => ({
      ...readNote(block.kind === "row" ? cellsOf(block) : [unwrapped(block)], letter),
      block,
    }))
    .filter(({ text }) => text !== "");
  const own = notes.filter(({ hasOwnId }) => hasOwnId);
  tellApart(own);
  const taken = new Set<string>();
  for (const [index, note] of notes.entries())
    note.id ||= own.length > 0 ? idFromText(`${letter}.`, note.text, taken) : `${letter}${index + 1}`;
  return notes;
}
