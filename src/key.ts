import fnv1a from "@sindresorhus/fnv1a";

const MAX_REMEMBERED = 1000;
/** Every event asks for the same few keys many times over. */
const remembered = new Map<string, string>();

/** A short, file-safe name for any text. Not cryptographic: loading node:crypto would slow every hook. */
export function keyOf(text: string): string {
  if (remembered.size > MAX_REMEMBERED) remembered.clear();
  const key = remembered.get(text) ?? fnv1a(text, { size: 64 }).toString(36);
  remembered.set(text, key);
  return key;
}
