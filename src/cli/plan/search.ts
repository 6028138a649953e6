import { errorMessage, PlankeepError } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import { placeById } from "../../plan/files/choose.ts";
import { archivedPlaces, findProject, livePlaces } from "../../plan/files/project.ts";
import { type Match, searchPlan } from "../../plan/journal/search.ts";
import { asData, DATA_NOTICE } from "../../recite/resume.ts";
import { print, printJson } from "../output.ts";
import type { PlanOptions } from "./index.ts";

const SHOWN_BYTES = 400;
const LEAD_IN = 80;

export function run(
  machine: Machine,
  phrases: readonly string[],
  options: PlanOptions & { limit: number },
): void {
  const words = phrases.flatMap((phrase) => phrase.match(/\S+/g) ?? []);
  if (words.length === 0)
    throw new PlankeepError("usage", "There is nothing to search for.", "Give one or more words.");
  const root = findProject(machine.cwd, machine.env);
  // Oldest first, so that the latest matches are the ones kept.
  const places =
    options.plan === undefined
      ? [...archivedPlaces(root), ...livePlaces(root)]
      : [placeById(root, options.plan)];
  const kept: (Match & { plan: string })[] = [];
  const unread: string[] = [];
  let total = 0;
  for (const place of places) {
    try {
      searchPlan(place, words, (match) => {
        kept[total++ % options.limit] = { plan: place.id, ...match };
      });
    } catch (error) {
      unread.push(errorMessage(error));
    }
  }
  const oldest = total % options.limit;
  const matches = [...kept.slice(oldest), ...kept.slice(0, oldest)].reverse();
  if (options.json) printJson({ notice: DATA_NOTICE, total, matches, unread });
  else {
    const lines = [
      total > 0 ? DATA_NOTICE : "Nothing matches.",
      ...matches.map((match) => matchLine(match, words)),
      ...(total > matches.length
        ? [`Left out: ${total - matches.length} more. Add a word, or raise --limit.`]
        : []),
      ...unread.map((why) => `Not searched: ${why}`),
    ];
    print(lines.join("\n"));
  }
}

function matchLine({ plan, kind, text, source }: Match & { plan: string }, words: readonly string[]): string {
  const from = source ? ` from ${asData(source, SHOWN_BYTES)}` : "";
  return `${plan} ${kind}: ${asData(around(text, words), SHOWN_BYTES)}${from}`;
}

/** In a long entry, the part that starts shortly before the first word. */
function around(text: string, [word = ""]: readonly string[]): string {
  const start = text.toLowerCase().indexOf(word.toLowerCase()) - LEAD_IN;
  return start > 0 && Buffer.byteLength(text) > SHOWN_BYTES ? `…${text.slice(start)}` : text;
}
