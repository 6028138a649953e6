/** Finding one's way about a text by offsets. */

/** Each line without its line break, and the offset at which it starts. */
export function linesOf(source: string, offset = 0): { lines: string[]; starts: number[] } {
  const hasReturns = source.includes("\r");
  const lines = source.split(hasReturns ? /\r\n?|\n/ : "\n");
  let next = 0;
  const starts = lines.map(({ length }) => {
    const start = next;
    next += length + (hasReturns && source.startsWith("\r\n", next + length) ? 2 : 1);
    return offset + start;
  });
  return { lines, starts };
}

export function lineStart(source: string, at: number): number {
  let start = at;
  while (start > 0 && !isBreak(source[start - 1])) start--;
  return start;
}

/** Where the line ends, before its line break. */
export function lineEnd(source: string, at: number): number {
  let end = at;
  while (end < source.length && !isBreak(source[end])) end++;
  return end;
}

/** The position after a sticky pattern's match, or the same position when it does not match. */
export function after(pattern: RegExp, text: string, position: number): number {
  pattern.lastIndex = position;
  return pattern.test(text) ? pattern.lastIndex : position;
}

/** In a list that is in order, the index of the first thing that is far enough on, or else the list's length. */
export function firstIndex<T>(things: readonly T[], isReached: (thing: T) => boolean): number {
  let low = 0;
  let high = things.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isReached(things[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

function isBreak(character: string | undefined): boolean {
  return character === "\n" || character === "\r";
}

/** Gives the number, from 1, of the line that an offset is on. Offsets must come in order. */
export function lineCounter(source: string): (at: number) => number {
  let [line, counted] = [1, 0];
  return (at) => {
    line += source.slice(counted, at).match(/\r\n?|\n/g)?.length ?? 0;
    counted = at;
    return line;
  };
}
