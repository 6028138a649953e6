/** Finds what keeps a file from being read with certainty. */
import type { Hidden } from "../../markdown/blocks.ts";
import { firstIndex, lineCounter } from "../../markdown/lines.ts";
import type { Doubt } from "../model.ts";

export interface Finding {
  readonly kind: Doubt["kind"];
  readonly at: number;
}

interface Range {
  readonly at: number;
  readonly end: number;
}

const CONFLICT = /^(?:<{7}|>{7})(?= |$)/gm;
const OPEN_BOX =
  /^[^\S\r\n]*(?:>[^\S\r\n]*)*(?:(?:(?:[-*+•]|\d+[.)]|#+(?!#))[^\S\r\n]*){1,4}[*~`]{0,2}\[(?:[^\S\r\n]*|[/~>!?-])\]|\[ \])(?![(:])|\|[^\S\r\n]*\[ \]/gm;

/** What is wrong with the text itself, whatever plan it holds. */
export function textDoubts(source: string, hidden: readonly Hidden[]): Finding[] {
  const closed = hidden.filter(({ kind, isClosed }) => isClosed && kind === "fence");
  const mayConflict = source.includes("<<<<<<<") || source.includes(">>>>>>>");
  const conflicts = mayConflict ? matchesOutside(CONFLICT, source, closed) : [];
  const invalidAt = source.search(/[\0\ufffd]/);
  return [
    ...conflicts.slice(0, 1).map((at) => ({ kind: "conflict" as const, at })),
    ...(invalidAt < 0 ? [] : [{ kind: "invalid-text" as const, at: invalidAt }]),
    ...hidden
      .filter((part) => !part.isClosed || swallowsBoxes(source.slice(part.at, part.end), part))
      .map(({ kind, at }) => ({ kind: `unclosed-${kind}` as const, at })),
  ];
}

/** The last resort, for a plan that seems finished: any open box that is not an example, or in skipped work. */
export function openBoxes(source: string, hidden: readonly Range[], skipped: readonly Range[]): Finding[] {
  return matchesOutside(OPEN_BOX, source, hidden, skipped).map((at) => ({ kind: "open-box", at }));
}

export function withLines(source: string, findings: readonly Finding[]): Doubt[] {
  const lineAt = lineCounter(source);
  return findings.toSorted((a, b) => a.at - b.at).map(({ kind, at }) => ({ kind, line: lineAt(at) }));
}

/** After a fence within a fence of the same length, code and text change places until the next named fence closes. */
function swallowsBoxes(text: string, { kind }: Hidden): boolean {
  const opener = kind === "fence" && /^[ \t]*(`{3,}|~{3,})[ \t]*[\r\n]/.exec(text);
  return !!opener && new RegExp(`^[ \\t]*${opener[1]}\\w`, "m").test(text) && text.search(OPEN_BOX) >= 0;
}

function matchesOutside(pattern: RegExp, source: string, ...excluded: (readonly Range[])[]): number[] {
  const isWithin = (ranges: readonly Range[], at: number) =>
    (ranges[firstIndex(ranges, ({ end }) => end > at)]?.at ?? source.length) <= at;
  return [...source.matchAll(pattern)]
    .map(({ index }) => index)
    .filter((at) => !excluded.some((ranges) => isWithin(ranges, at)));
}
