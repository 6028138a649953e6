import type { Found, Match } from "../../actions/search.ts";
import { asData } from "../../recite/resume.ts";

const SHOWN_BYTES = 400;
const LEAD_IN = 80;

export function searchText({ notice, words, total, held, matches, unread }: Found): string {
  return [
    ...(total > 0 ? [notice] : held > 0 ? [] : ["Nothing matches."]),
    ...matches.map((match) => matchLine(match, words)),
    ...(total > matches.length
      ? [`Left out: about ${total - matches.length} more. Add a word, or raise --limit.`]
      : []),
    ...(held > 0 ? [`Held: ${held} more. \`plankeep resume\` shows a plan's held text.`] : []),
    ...unread.map((why) => `Not searched: ${why}`),
  ].join("\n");
}

function matchLine({ plan, kind, id, text, source }: Match, words: readonly string[]): string {
  const from = source ? ` from ${asData(source, SHOWN_BYTES)}` : "";
  return `${plan} ${kind}${id ? ` ${id}` : ""}: ${asData(around(text, words), SHOWN_BYTES)}${from}`;
}

/** In a long entry, the part that starts shortly before the first word. */
function around(text: string, [word = ""]: readonly string[]): string {
  const start = text.toLowerCase().indexOf(word.toLowerCase()) - LEAD_IN;
  return start > 0 && Buffer.byteLength(text) > SHOWN_BYTES ? `…${text.slice(start)}` : text;
}
