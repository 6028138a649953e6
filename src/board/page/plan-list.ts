import { type Content, html, type Markup } from "../../html.ts";
import { isArchived, isOurs, type Place } from "../../plan/files/project.ts";
import { goalOf, type Listing } from "../catalog.ts";
import type { Summary } from "../summary.ts";
import { chip, words } from "./parts.ts";

/** About as much of a goal as the list has room for. */
const SHOWN_CHARS = 40;
const GROUPS = ["Open", "Finished", "Archived"] as const;

export function planList(listings: readonly Listing[], chosen: Place | undefined): Markup {
  const openings = listings.map(openingOf);
  const hasTwin = (listing: Listing) =>
    openings.indexOf(openingOf(listing)) !== openings.lastIndexOf(openingOf(listing));
  const groups = GROUPS.map((group) => {
    const members = listings.filter((listing) => groupOf(listing) === group);
    return (
      members.length > 0 &&
      html`<h2 data-key="${group}">${group} <span>${members.length}</span></h2>
        <ul data-key="${group}">${members.map((listing) => entry(listing, listing.place.id === chosen?.id, hasTwin(listing)))}</ul>`
    );
  });
  return html`<nav aria-label="Plans">${groups}</nav>`;
}

function openingOf(listing: Listing): string {
  return goalOf(listing).slice(0, SHOWN_CHARS);
}

function groupOf({ place, summary, countUnverified }: Listing): (typeof GROUPS)[number] {
  if (isArchived(place)) return "Archived";
  return summary.ok && summary.value.finished && countUnverified() === 0 ? "Finished" : "Open";
}

function entry({ place, summary, countUnverified }: Listing, chosen: boolean, hasTwin: boolean): Markup {
  const { id } = place;
  const known = summary.ok ? summary.value : undefined;
  const unverified = countUnverified();
  return html`<li data-key="${id}">
    <a href="?${new URLSearchParams({ plan: id }).toString()}" title="${id}"${chosen && html` aria-current="page"`}>
      ${ring(known, unverified)}
      <span class="name">${words(known?.goal || id)}</span>
      ${!!known?.goal && (hasTwin || !isOurs(place)) && html`<span class="where">${id}</span>`}
      <span class="facts">${known ? facts(known, unverified) : chip("bad", "Cannot be read")}</span>
    </a>
  </li>`;
}

function facts({ phases: { done, skipped, total }, blocked, held }: Summary, unverified: number): Content {
  return [
    html`<span>${total > 0 ? `${done}/${total} phases` : "No phases"}</span>`,
    skipped > 0 && chip("plain", `${skipped} skipped`),
    blocked > 0 && chip("bad", `${blocked} blocked`),
    unverified > 0 && chip("warn", `${unverified} unverified`),
    held > 0 && chip("held", `${held} held`),
  ];
}

function ring(summary: Summary | undefined, unverified: number): Markup {
  const percent = Math.floor((100 * (summary?.phases.done ?? 0)) / (summary?.phases.total || 1));
  return html`<svg class="ring${summary?.finished && unverified === 0 && " full"}" viewBox="0 0 16 16" aria-hidden="true">
    <circle cx="8" cy="8" r="6.5"/>
    <circle cx="8" cy="8" r="6.5" pathLength="100" stroke-dasharray="${percent} 100"/>
  </svg>`;
}
