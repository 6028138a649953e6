import { type Content, html, type Markup } from "../../html.ts";
import { isArchived, type Place } from "../../plan/files/project.ts";
import type { Listing, Summary, Tally } from "../catalog.ts";
import { chip, words } from "./parts.ts";

const GROUPS = ["Open", "Finished", "Archived"] as const;

export function planList(listings: readonly Listing[], chosen: Place | undefined): Markup {
  const groups = GROUPS.map((group) => {
    const members = listings.filter((listing) => groupOf(listing) === group);
    return (
      members.length > 0 &&
      html`<h2 data-key="${group}">${group} <span>${members.length}</span></h2>
        <ul data-key="${group}">${members.map((listing) => entry(listing, listing.place.id === chosen?.id))}</ul>`
    );
  });
  return html`<nav aria-label="Plans">${groups}</nav>`;
}

function groupOf({ place, summary }: Listing): (typeof GROUPS)[number] {
  if (isArchived(place)) return "Archived";
  return summary.ok && summary.value.finished ? "Finished" : "Open";
}

function entry({ place: { id }, summary }: Listing, chosen: boolean): Markup {
  const known = summary.ok ? summary.value : undefined;
  return html`<li data-key="${id}">
    <a href="?${new URLSearchParams({ plan: id }).toString()}" title="${id}"${chosen && html` aria-current="page"`}>
      ${ring(known?.phases ?? { closed: 0, total: 0 })}
      <span class="name">${words(known?.goal || id)}</span>
      <span class="facts">${known ? facts(known) : chip("bad", "Cannot be read")}</span>
    </a>
  </li>`;
}

function facts({ phases, blocked, unverified, held }: Summary): Content {
  return [
    html`<span>${phases.closed}/${phases.total} phases</span>`,
    blocked > 0 && chip("bad", `${blocked} blocked`),
    unverified > 0 && chip("warn", `${unverified} unverified`),
    held > 0 && chip("held", `${held} held`),
  ];
}

function ring({ closed, total }: Tally): Markup {
  const percent = Math.floor((100 * closed) / (total || 1));
  return html`<svg class="ring${percent === 100 && " full"}" viewBox="0 0 16 16" aria-hidden="true">
    <circle cx="8" cy="8" r="6.5"/>
    <circle cx="8" cy="8" r="6.5" pathLength="100" stroke-dasharray="${percent} 100"/>
  </svg>`;
}
