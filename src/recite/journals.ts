import type { Place } from "../plan/files/project.ts";
import { type Latest, latestFindings, latestProgress } from "../plan/journal/read.ts";

/** What `resume` takes from the findings and the log. */
export interface Journals {
  readonly findings: Latest;
  /** The log, less what the plan's own ticks already say. */
  readonly results: Latest;
}

const LATEST = { findings: 20, progress: 100, results: 10 };
/** What commands log by themselves. */
const ROUTINE =
  /^(?:(?:Made|Drafted) the plan.*|The user agreed to the plan\.|The checks? of phase .*|(?!.* That drops )(?:Completed|Started|Reopened|Added|Moved|Noted) .*"\.)$/;

export function journalsOf(place: Place): Journals {
  const log = latestProgress(place, LATEST.progress);
  const results = log.entries.filter(({ text }) => !ROUTINE.test(text));
  return {
    findings: latestFindings(place, LATEST.findings),
    results: { entries: results.slice(-LATEST.results), more: log.more || results.length > LATEST.results },
  };
}
