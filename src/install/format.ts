import type { Entry } from "../hosts/setup.ts";

export type Path = Entry["path"];

/** Edits to a config file that leave the user's comments and layout alone. */
export interface ConfigFormat {
  parse(text: string): unknown;
  /** The entry must not be there yet. */
  add(text: string, entry: Entry): string;
  remove(text: string, path: Path): string;
  /** For an item in a list. Absent from a format in which we keep no lists. */
  replace?(text: string, path: Path, value: unknown): string;
}

export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce((inner, key) => (inner as Record<string | number, unknown> | undefined)?.[key], data);
}
