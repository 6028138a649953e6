/** Pairs off the things in two lists that share a key, one for one, and gives what is left of each. */
export function unmatched<T>(
  ours: readonly T[],
  theirs: readonly T[],
  keyOf: (thing: T) => string,
): [T[], T[]] {
  const leftOf = (things: readonly T[], others: readonly T[]) => {
    const counts = new Map<string, number>();
    for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
    return things.filter((thing) => {
      const count = counts.get(keyOf(thing)) ?? 0;
      counts.set(keyOf(thing), count - 1);
      return count <= 0;
    });
  };
  return [leftOf(ours, theirs), leftOf(theirs, ours)];
}
