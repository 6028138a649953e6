/** Enough for a few open tabs. */
const KEPT = 4;

/** The last few results, each good for as long as its stamp stays the same. */
export class Recent<T> {
  readonly #kept = new Map<string, { stamp: string; value: T }>();

  peek(key: string, stamp: string): T | undefined {
    const known = this.#kept.get(key);
    return known?.stamp === stamp ? known.value : undefined;
  }

  keep(key: string, stamp: string, make: () => T): T {
    const value = this.peek(key, stamp) ?? make();
    this.#kept.delete(key);
    this.#kept.set(key, { stamp, value });
    for (const oldest of [...this.#kept.keys()].slice(0, -KEPT)) this.#kept.delete(oldest);
    return value;
  }
}
