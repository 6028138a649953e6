/** New rules, decisions and errors. */
import { type Block, cellsOf } from "../../markdown/blocks.ts";
import { asRow, oneLine, plainText } from "../../markdown/inline.ts";
import { lineStart } from "../../markdown/lines.ts";
import { insert, type Splice } from "../../markdown/splice.ts";
import type { NoteKind } from "../model.ts";
import { NOTE_LETTERS } from "../reading/notes.ts";
import type { Outline } from "../reading/outline.ts";
import type { Section } from "../reading/sections.ts";
import { hasName } from "../reading/words.ts";
import { type Editor, sameText } from "./edit.ts";
import { counter } from "./numbering.ts";
import { LOG_HEADINGS, noteMarkdown } from "./template.ts";

/** `date` is a day, as `2027-01-03`. */
export function addNote(kind: NoteKind, text: string, date?: string): Editor {
  return (plan, outline) => {
    const { items, sections } = outline.notes[kind];
    const letter = NOTE_LETTERS[kind];
    // Notes that go by position keep doing so, since one written id would take the positions from all the others.
    const takesId = items.length === 0 || items.some(({ hasOwnId }) => hasOwnId);
    const label = takesId ? `${letter}${counter(outline.takenIds(), letter)()}: ` : "";
    const markdown = noteMarkdown(kind, { text, date }, label);
    const section = sections.find(({ title }) => title.text === LOG_HEADINGS[kind]) ?? sections[0];
    return {
      splices: [section ? intoSection(section, kind, markdown) : newSection(outline, kind, markdown)],
      took: (after) =>
        sameText(plan, after) &&
        after[kind].length === items.length + 1 &&
        after[kind].some((note) => note.text === oneLine(text)),
    };
  };
}

function intoSection({ heading, blocks }: Section, kind: NoteKind, markdown: string): Splice {
  const last = blocks.findLast((block) => block.kind !== "line" && !block.parent);
  if (last?.kind === "row") {
    const names = cellsOf(blocks.find(({ group }) => group === last.group) as Block);
    const column = Math.max(
      0,
      names.findIndex((name) => hasName(plainText(name.text), kind)),
    );
    return insert(last.end, `\n${asRow(names.map((_, index) => (index === column ? markdown : "")))}`);
  }
  if (last)
    return insert(
      last.end,
      `\n${last.opening.replace(/\d+/, (number) => `${Number(number) + 1}`).trimEnd()} ${markdown}`,
    );
  const end = blocks.at(-1)?.end;
  return end ? insert(end, `\n\n- ${markdown}`) : insert((heading as Block).end, `\n- ${markdown}`);
}

/** Rules go above the work, where a reader meets them first. The rest goes at the end. */
function newSection({ source, sections, phases }: Outline, kind: NoteKind, markdown: string): Splice {
  const first = phases[0]?.block;
  const text = `${first?.level === 1 ? "#" : "##"} ${LOG_HEADINGS[kind]}\n- ${markdown}`;
  const work = sections.findLast(
    ({ level, heading }) => level === 2 && first && heading && heading.at <= first.at,
  )?.heading;
  if (kind === "rules" && work) return insert(lineStart(source, work.at), `${text}\n\n`);
  const end = source.trimEnd().length;
  return insert(end, end > 0 ? `\n\n${text}` : `${text}\n`);
}
