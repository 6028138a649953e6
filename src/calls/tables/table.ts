/** A list of words, written with spaces between them. */
export function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/** Rows by program, or by a program and its subcommands. Keys that share a row are joined with commas. */
export function table<T>(rows: Record<string, T>): ReadonlyMap<string, T> {
  const map = new Map<string, T>();
  for (const keys in rows) for (const key of keys.split(", ")) map.set(key, rows[keys] as T);
  return map;
}

/** Whether a row has a word. Most rows are never looked at, so none is split ahead of time. */
export function lists(row: string | undefined, word: string): boolean {
  return row?.includes(word) === true && row.split(/\s+/).includes(word);
}
