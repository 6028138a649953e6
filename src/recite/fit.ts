/** A piece of a recitation: one line, or a list with the most useful item first. */
export interface Part<T extends string> {
  /** Lower ranks get their room first. Parts of one rank take turns, so that a long one cannot crowd out another. */
  readonly rank: number;
  readonly count: number;
  item(index: number): T;
  /** The text for the items that fit. */
  render(items: readonly T[], leftOut: number): T | undefined;
}

export function line<T extends string>(rank: number, text: T | undefined | false): Part<T> {
  return { rank, count: text ? 1 : 0, item: () => text as T, render: ([shown]) => shown };
}

/** The parts' lines, in the order given, within a size. */
export function fitParts<T extends string>(parts: readonly Part<T>[], maxBytes: number): T[] {
  const lists = parts.map((part) => ({ part, items: [] as T[], text: undefined as T | undefined }));
  const sizeOf = (text?: string) => (text ? Buffer.byteLength(text) + 1 : 0);
  let room = maxBytes + 1;
  for (const rank of [...new Set(parts.map((part) => part.rank))].sort((a, b) => a - b)) {
    for (let growing = lists.filter(({ part }) => part.rank === rank); growing.length > 0; ) {
      growing = growing.filter((list) => {
        const { part, items } = list;
        if (items.length === part.count) return false;
        const more = [...items, part.item(items.length)];
        const text = part.render(more, part.count - more.length);
        const cost = sizeOf(text) - sizeOf(list.text);
        if (cost > room) return false;
        room -= cost;
        Object.assign(list, { items: more, text });
        return true;
      });
    }
  }
  return lists.flatMap(({ text }) => text ?? []);
}
