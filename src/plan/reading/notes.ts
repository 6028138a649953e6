/** Rules, decisions and errors. */
import { type Block, cellsOf, type Span } from "../../markdown/blocks.ts";
import { plainText } from "../../markdown/inline.ts";
import type { Note, NoteKind } from "../model.ts";
import { tablesIn } from "./items.ts";
import { contentOf, isCalled, isShort, type Section, unwrapped } from "./sections.ts";

export interface NoteList {
  readonly sections: readonly Section[];
  readonly items: readonly NoteItem[];
}

export interface NoteItem extends Note {
  readonly block: Block;
  readonly textSpan: Span;
}

export const NOTE_LETTERS = { rules: "R", decisions: "D", errors: "E" };

const PLACEHOLDER =
  /^[(（[]?(?:none(?: yet| so far)?|n\/a|tbd|暂无|暫無|无|無|なし|없음|[-—–\d\s]*)[.。]?[)）\]]?$/i;

export function readNotes(sections: readonly Section[]): Record<NoteKind, NoteList> {
  const list = (kind: NoteKind) => {
    const named = sections.filter((section) => isShort(section) && isCalled(section, kind));
    return { sections: named, items: notesIn(named, NOTE_LETTERS[kind]) };
  };
  return { rules: list("rules"), decisions: list("decisions"), errors: list("errors") };
}

/** What a note says, which is nothing if it only holds a place. */
export function noteText(markdown: string): string {
  return markdown.length < 40 && PLACEHOLDER.test(markdown.replace(/[*_]/g, "")) ? "" : plainText(markdown);
}

function notesIn(sections: readonly Section[], letter: string): NoteItem[] {
  const blocks = [...new Set(sections.flatMap(contentOf))];
  const headers = new Set(tablesIn(blocks).map(([header]) => header));
  return blocks
    .flatMap((block) => {
      if (headers.has(block) || block.parent || block.kind === "line") return [];
      const textSpan = unwrapped(block);
      const said = (block.kind === "row" ? cellsOf(block) : [textSpan]).flatMap(
        ({ text }) => noteText(text) || [],
      );
      return said.length > 0 ? { block, textSpan, text: said.join(" — ") } : [];
    })
    .map((note, index) => ({ id: `${letter}${index + 1}`, ...note }));
}
