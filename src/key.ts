import fnv1a from "@sindresorhus/fnv1a";

/** A short, file-safe name for any text. Not cryptographic: loading node:crypto would slow every hook. */
export function keyOf(text: string): string {
  return fnv1a(text, { size: 64 }).toString(36);
}
