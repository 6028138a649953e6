import type { Log } from "../../actions/log.ts";
import type { JournalEntry } from "../../plan/journal/entries.ts";
import { shorten } from "../../shorten.ts";
import type { Output } from "../output.ts";

const SHOWN_BYTES = 1000;

export function logLines(out: Output, { entries, more, held }: Log): string[] {
  if (held) return ["The log is held. `plankeep resume` shows its latest entries."];
  if (entries.length === 0) return ["Nothing is logged yet."];
  const older = more ? [out.paint("dim", "There are older entries. Raise --limit to see them.")] : [];
  return [...older, ...entries.map((entry) => entryLine(out, entry))];
}

function entryLine({ paint }: Output, { at, branch, commit, text, source }: JournalEntry): string {
  const when = [at, branch, commit].filter(Boolean).join(" ");
  const said = shorten(text, SHOWN_BYTES) + (source ? ` (source: ${shorten(source, SHOWN_BYTES)})` : "");
  return (when && `${paint("dim", when)}  `) + paint(undefined, said);
}
