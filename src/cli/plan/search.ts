import type { Found } from "../../actions/search.ts";
import { asData } from "../../recite/resume.ts";

const SHOWN_BYTES = 400;
const LEAD_IN = 80;

export function searchText({ notice, words, total, matches, unread }: Found): string {
  return [
    total > 0 ? notice : "Nothing matches.",
    ...matches.map((match) => matchLine(match, words)),
    ...(total > matches.length
      ? [`Left out: ${total - matches.length} more. Add a word, or raise --limit.`]
      : []),
    ...unread.map((why) => `Not searched: ${why}`),
  ].join("\n");
}

function matchLine({ plan, kind, text, source }: Found["matches"][number], words: readonly string[]): string {
  const from = source ? ` from ${asData(source, SHOWN_BYTES)}` : "";
  return `${plan} ${kind}: ${asData(around(text, words), SHOWN_BYTES)}${from}`;
}

/** In a long entry, the part that starts shortly before the first word. */
function around(text: string, [word = ""]: readonly string[]): string {
  const start = text.toLowerCase().indexOf(word.toLowerCase()) - LEAD_IN;
  return start > 0 && Buffer.byteLength(text) > SHOWN_BYTES ? `…${text.slice(start)}` : text;
}
