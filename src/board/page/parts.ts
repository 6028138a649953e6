import { createHash } from "node:crypto";
import { type Content, html, type Markup } from "../../html.ts";
import type { Status } from "../../plan/model.ts";
import type { Failure } from "../attempt.ts";

export type Tone = "plain" | "accent" | "good" | "warn" | "bad" | "held";

const TEXT_CHARS = 2000;
const TIME = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });

const STATUS_NAMES: Record<Status, string> = {
  pending: "Pending",
  in_progress: "In progress",
  complete: "Complete",
  blocked: "Blocked",
  skipped: "Skipped",
};

/** Each status has a shape of its own, so that none depends on colour. */
const STATUS_SHAPES: Record<Status, Markup> = {
  pending: html``,
  in_progress: html`<path d="M8 4.5a3.5 3.5 0 0 1 0 7z"/>`,
  complete: html`<path d="m5 8.2 2.1 2.1L11 6"/>`,
  blocked: html`<path d="M5 8h6"/>`,
  skipped: html`<path d="m5.5 10.5 5-5"/>`,
};

export function statusMark(status: Status): Markup {
  return html`<svg class="mark ${status}" viewBox="0 0 16 16" role="img" aria-label="${STATUS_NAMES[status]}">
    <circle cx="8" cy="8" r="6.5"/>${STATUS_SHAPES[status]}
  </svg>`;
}

/** A file's words. The only Markdown honoured is the code span; links, images and tags stay as typed. */
export function words(text: string): Markup {
  return clipped(text, (head) => wrapMatches(head, /`([^`\n]+)`/, (code) => html`<code>${code}</code>`));
}

/** Draws the start of a long text, and says that there is more. */
export function clipped(text: string, draw: (head: string) => Content = (head) => head): Markup {
  const rest = text.length - TEXT_CHARS;
  const more = rest > 0 && html`<span class="faint"> … and ${count(rest, "more character")}</span>`;
  return html`<bdi>${draw(text.slice(0, TEXT_CHARS))}</bdi>${more}`;
}

/** `pattern` has one group, which is what `wrap` receives. */
export function wrapMatches(text: string, pattern: RegExp, wrap: (match: string) => Markup): Content {
  return text.split(pattern).map((piece, index) => (index % 2 ? wrap(piece) : piece));
}

/** A moment in this machine's time zone. A bare date, or anything else that was typed, stays as it is. */
export function timeOf(at: string): Markup {
  const moment = /^\d{4}-\d\d-\d\d[T ]\d/.test(at) ? Date.parse(at) : Number.NaN;
  return html`<time>${Number.isNaN(moment) ? clipped(at) : TIME.format(moment)}</time>`;
}

/** By this the browser knows an element again when others are put before it. */
export function textKey(text: string): string {
  return createHash("sha256").update(text).digest("base64url").slice(0, 12);
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function chip(tone: Tone, label: Content): Markup {
  return html`<span class="chip ${tone}">${label}</span>`;
}

export function section(id: string, title: Content, body: Content, kind = "panel"): Markup {
  return html`<section id="${id}" class="${kind}" aria-labelledby="${id}-title">
    <h2 id="${id}-title">${title}</h2>${body}
  </section>`;
}

export function failure({ message, fix }: Failure): Markup {
  return html`<p>${clipped(message)}</p>${fix && html`<p class="faint">${words(fix)}</p>`}`;
}
