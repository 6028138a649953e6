import { spanEnd } from "../../markdown/blocks.ts";
import { lineEnd, lineStart } from "../../markdown/lines.ts";
import { decodeText, insert, replace, type Splice, spliceBytes } from "../../markdown/splice.ts";
import { type Entry, type PlacedEntry, placeEntries } from "../reading/entries.ts";
import { markFor, type Scope } from "../reading/marks.ts";
import { isWritable, type Outline, type ReadOptions, readOutline } from "../reading/outline.ts";
import { planOf } from "../reading/parse.ts";

/** Marks the entries that are `wanted` and unmarks the rest. With nothing to change, it gives the same object back. */
export function setMarks(
  bytes: Uint8Array,
  options: ReadOptions,
  wanted: (entry: Entry) => boolean,
): Uint8Array {
  const outline = readOutline(decodeText(bytes), options);
  if (!isWritable(outline)) return bytes;
  const placed = placeEntries(outline, planOf(outline), options.name);
  const held = placed.filter(({ entry }) => wanted(entry));
  const splices = markSplices(outline, placed, held);
  return splices.length > 0 ? spliceBytes(bytes, outline.source, splices) : bytes;
}

/** Puts back any mark that stood within text which a splice rewrites. A line that is taken out takes its marks along. */
export function keepingMarks({ source, marks }: Outline, splices: readonly Splice[]): Splice[] {
  const kept = splices.flatMap(({ at, length, takesLines }) => {
    const within = marks.filter((mark) => spanEnd(mark) > at && mark.at < at + length);
    return takesLines
      ? []
      : within.map(({ scope }) => insert(placeForMark(source, at + length), markFor(scope)));
  });
  return [...splices, ...kept];
}

function markSplices(
  outline: Outline,
  placed: readonly PlacedEntry[],
  held: readonly PlacedEntry[],
): Splice[] {
  const covering = new Set(placed.flatMap(({ marks }) => marks));
  const ownMarks = ({ marks, scope }: PlacedEntry) => marks.filter((mark) => mark.scope === scope);
  const isHeld = new Set(held);
  const released = new Set(placed.flatMap((each) => (isHeld.has(each) ? [] : ownMarks(each))));
  const needed = new Set(held.flatMap(ownMarks));
  // A mark on a line that holds no entry may yet matter. One for a reason goes with its reason.
  const dropped = new Set(
    outline.marks.filter(
      (mark) => !needed.has(mark) && (released.has(mark) || (mark.scope === "reason" && !covering.has(mark))),
    ),
  );
  const added = new Map<number, Set<Scope>>();
  for (const { scope, marks, end } of held) {
    if (end === undefined || marks.some((mark) => !dropped.has(mark))) continue;
    const at = placeForMark(outline.source, end);
    added.set(at, (added.get(at) ?? new Set<Scope>()).add(scope));
  }
  const additions = [...added].map(([at, scopes]) => {
    if (scopes.has("line")) scopes.delete("reason");
    return insert(at, [...scopes].map(markFor).join(""));
  });
  return [...[...dropped].map((mark) => replace(mark, mark.text.replace(/./g, ""))), ...additions];
}

/** The end of the line's text, which in a table is within the last cell. */
function placeForMark(source: string, at: number): number {
  const start = lineStart(source, at);
  const line = source.slice(start, lineEnd(source, at)).trimEnd();
  const isRow = /^[\s>]*\|/.test(line) && /(?<!\\)\|$/.test(line);
  return start + (isRow ? line.slice(0, -1).trimEnd() : line).length;
}
