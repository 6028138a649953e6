import { basename } from "node:path";
import { bestEffort } from "../../error.ts";
import { html, type Markup } from "../../html.ts";
import { activePlace } from "../../plan/files/active.ts";
import { findPlace } from "../../plan/files/choose.ts";
import { isArchived, type Place } from "../../plan/files/project.ts";
import type { Attempt } from "../attempt.ts";
import type { Catalog, Listing, Reading } from "../catalog.ts";
import { attention } from "./attention.ts";
import { heading } from "./heading.ts";
import { logs } from "./logs.ts";
import { type Query, rows } from "./paging.ts";
import { failure, section, words } from "./parts.ts";
import { phases, pinPhasePage } from "./phases.ts";
import { planList } from "./plan-list.ts";

/** The whole page for one address. The same files always give the same text. */
export function drawPage(catalog: Catalog, asked: Query): string {
  const { root } = catalog;
  const query = new URLSearchParams(asked);
  const id = query.get("plan");
  const place = id === null ? firstToShow(catalog) : findPlace(root, id);
  if (place) query.set("plan", place.id);
  const reading = place && catalog.read(place);
  if (reading?.ok) pinPhasePage(query, reading.value.plan);
  const subject = (reading?.ok && reading.value.plan.goal.slice(0, 80)) || basename(root);

  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>${subject} · plankeep</title>
        <link rel="icon" href="icon.svg">
        <link rel="stylesheet" href="page.css">
        <script type="module" src="live.js"></script>
      </head>
      <body data-address="${query.size > 0 && `?${query}`}">
        <a class="skip" href="#plan">Skip to the plan</a>
        <div class="side">
          <header>
            <img src="icon.svg" alt="plankeep" width="24" height="24">
            <strong>${basename(root)}</strong>
            <span class="link" role="status"><span class="live">Live</span><span class="lost">Not connected</span></span>
          </header>
          ${planList(catalog.list(), place)}
        </div>
        <main id="plan" tabindex="-1">${place && reading ? planView(catalog, query, place, reading) : noPlan(id)}</main>
      </body>
    </html>`.source;
}

function firstToShow(catalog: Catalog): Place | undefined {
  // A broken pointer is no reason to show nothing.
  const active = bestEffort(() => activePlace(catalog.root));
  if (active) return active;
  const listings = catalog.list();
  const isUnderWay = ({ place, summary }: Listing) =>
    !isArchived(place) && summary.ok && !summary.value.finished;
  return (listings.find(isUnderWay) ?? listings[0])?.place;
}

function planView(catalog: Catalog, query: Query, place: Place, reading: Attempt<Reading>): Markup {
  const notes = (list: "decisions" | "errors", title: string) => {
    const texts = reading.ok ? reading.value.plan[list].map(({ text }) => text).toReversed() : [];
    return texts.length > 0 && section(list, title, rows(query, list, texts, words));
  };
  return html`
    ${heading(place, reading.ok ? reading.value : undefined)}
    <div class="columns">
      <div class="column">
        ${
          reading.ok
            ? [attention(query, place, reading.value), phases(query, reading.value)]
            : section("unreadable", "This plan cannot be read", failure(reading), "notice bad")
        }
        ${notes("decisions", "Decisions")}${notes("errors", "Errors")}
      </div>
      <div class="column">${logs(catalog, query, place)}</div>
    </div>`;
}

function noPlan(id: string | null): Markup {
  const [title, advice] =
    id === null
      ? ["No plan yet", 'Start one with `plankeep new "<goal>"`, and it will appear here.']
      : [`There is no plan “${id}”`, "It may have been moved or archived. Choose another from the list."];
  return html`<div class="blank"><h1>${words(title)}</h1><p class="faint">${words(advice)}</p></div>`;
}
