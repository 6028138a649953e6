import { type Content, html, type Markup } from "../../html.ts";
import { FINDINGS_FILE, type Place, PROGRESS_FILE } from "../../plan/files/project.ts";
import type { JournalEntry, JournalFile } from "../../plan/journal/read.ts";
import type { Catalog } from "../catalog.ts";
import { linkTo, numberIn, type Query } from "./paging.ts";
import { clipped, failure, section, textKey, timeOf, words } from "./parts.ts";

interface Log {
  readonly id: string;
  readonly title: Content;
  readonly file: JournalFile;
  readonly look: "rows" | "steps";
  /** How many entries show until the reader asks for older ones. */
  readonly atFirst: number;
  draw(entry: JournalEntry): Content;
}

const MOST_ENTRIES = 500;

const FINDINGS: Log = {
  id: "findings",
  title: html`Findings <span class="faint">may quote outside content</span>`,
  file: FINDINGS_FILE,
  look: "rows",
  atFirst: 5,
  draw: (entry) => [textOf(entry), byline(entry)],
};

const TIMELINE: Log = {
  id: "timeline",
  title: "Timeline",
  file: PROGRESS_FILE,
  look: "steps",
  atFirst: 20,
  draw: (entry) => [byline(entry), textOf(entry)],
};

export function logs(catalog: Catalog, query: Query, place: Place): Markup[] {
  return [FINDINGS, TIMELINE].map((log) => section(log.id, log.title, logView(catalog, query, place, log)));
}

function logView(
  catalog: Catalog,
  query: Query,
  place: Place,
  { id, file, look, atFirst, draw }: Log,
): Content {
  const count = numberIn(query, id, atFirst, MOST_ENTRIES);
  const latest = catalog.latest(place, file, count);
  if (!latest.ok) return failure(latest);
  const { entries, more } = latest.value;
  if (entries.length === 0 && !more) return html`<p class="empty">Nothing in ${file} yet.</p>`;
  const items = entries
    .toReversed()
    .map((entry) => html`<li data-key="${textKey(`${entry.at} ${entry.text}`)}">${draw(entry)}</li>`);
  const older =
    entries.length === count && count < MOST_ENTRIES
      ? linkTo(query, id, Math.min(count * 5, MOST_ENTRIES), "Show older")
      : `The rest is in ${file}.`;
  return html`<ol class="${look}">${items}</ol>${more && html`<p class="pager">${older}</p>`}`;
}

function textOf({ text, code }: JournalEntry): Markup {
  if (code) return html`<pre>${clipped(code)}</pre>`;
  return html`<p>${words(text)}</p>`;
}

function byline({ at, heading, source }: JournalEntry): Content {
  const parts = [
    at && timeOf(at),
    heading && html`<span>${words(heading)}</span>`,
    source && sourceLink(source),
  ];
  return parts.some(Boolean) && html`<p class="byline">${parts}</p>`;
}

/** A link shows its whole address, so that it cannot pass for another. Any other source is only text. */
function sourceLink(source: string): Markup {
  return /^https?:\/\/[!-~]+$/.test(source)
    ? html`<a href="${source}" target="_blank" rel="noreferrer">${clipped(source)}</a>`
    : clipped(source);
}
