/** When two pieces of text count as the same. */
import { hash } from "node:crypto";
import { sha256 } from "@noble/hashes/sha2.js";

/** Node's own hash is many times quicker, but takes as long to load as this much text takes without it. */
const WORTH_LOADING = 16_384;

let hashed = 0;

export function hashOf(text: string): string {
  hashed += text.length;
  if (hashed > WORTH_LOADING) return hash("sha256", text, "base64url").slice(0, 16);
  return Buffer.from(sha256(Buffer.from(text))).toString("base64url", 0, 12);
}

/** What an entry's label is kept under. A formatter changes emphasis, escapes and spacing, but nothing in a command. */
export function contentKey({ role, text }: { readonly role?: string; readonly text: string }): string {
  return hashOf(role === "check" ? text : unformatted(text));
}

/** Tests whether an entry stands whole in one of these texts: as sentences or lines, or as any piece between punctuation and ids. */
export function standsIn(texts: readonly string[], as: "sentence" | "piece"): (entry: string) => boolean {
  // Building Unicode classes is slow, so it waits for the first call.
  const [before, after] =
    as === "sentence"
      ? [/(?:^|\n(?:[-+•] |\d+[.)] )?|[.!?] |[。！？])$/, /^(?:[.!?]*(?:\n|$)|[.!?]+ |[。！？])/]
      : [/(?:^|[^\p{L} ]) ?$/u, /^ ?(?:$|[^\p{L}\p{N} ])/u];
  const unwrapped = texts.map((text) => text.replace(/\r?\n *(?=\p{L})/gu, " "));
  const all = unformatted([...texts, ...unwrapped].join("\n")).toLowerCase();
  return (entry) => {
    const sought = unformatted(entry)
      .toLowerCase()
      .replace(/[.!。！]$/, "");
    for (let at = sought ? all.indexOf(sought) : -1; at >= 0; at = all.indexOf(sought, at + 1)) {
      const end = at + sought.length;
      if (before.test(all.slice(Math.max(0, at - 8), at)) && after.test(all.slice(end, end + 8))) return true;
    }
    return false;
  };
}

function unformatted(text: string): string {
  const bare = text.replace(/[\\*_`]+/g, "");
  if (!/[\t\r\n]| {2}/.test(bare)) return bare.trim();
  return bare
    .replace(/[ \t\r]{2,}|[\t\r]/g, " ")
    .replace(/ \n ?|\n /g, "\n")
    .trim();
}
