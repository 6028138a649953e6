import { basename } from "node:path";
import { bestEffort } from "../../error.ts";
import { type Content, html, type Markup } from "../../html.ts";
import { activePlace } from "../../plan/files/active.ts";
import { findPlace } from "../../plan/files/choose.ts";
import { isArchived, type Place } from "../../plan/files/project.ts";
import type { NoteKind } from "../../plan/model.ts";
import { type Attempt, attempt } from "../attempt.ts";
import type { Catalog, Departure, Listing, Reading } from "../catalog.ts";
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
  const listings = catalog.list();
  const find = (wanted?: string | null) =>
    wanted
      ? (listings.find(({ place }) => place.id === wanted)?.place ?? findPlace(root, wanted))
      : undefined;
  const named = find(id);
  const departure = id ? catalog.departure(id) : undefined;
  const place = named ?? find(departure?.movedTo) ?? firstToShow(root, listings);
  // The address goes on naming a plan that is gone, since a switch of branch may bring it back.
  const isGone = !!id && !named;
  if (place && !isGone) query.set("plan", place.id);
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
          ${planList(listings, place)}
        </div>
        <main id="plan" tabindex="-1">
          ${isGone && goneNotice(id, departure, place)}
          ${place && reading ? planView(catalog, query, place, reading) : noPlan(isGone)}
        </main>
      </body>
    </html>`.source;
}

function firstToShow(root: string, listings: readonly Listing[]): Place | undefined {
  // A broken pointer is no reason to show nothing.
  const active = bestEffort(() => activePlace(root));
  if (active) return active;
  const isUnderWay = ({ place, summary }: Listing) =>
    !isArchived(place) && summary.ok && !summary.value.finished;
  return (listings.find(isUnderWay) ?? listings[0])?.place;
}

function planView(catalog: Catalog, query: Query, place: Place, reading: Attempt<Reading>): Markup {
  const notes = (list: NoteKind, title: string) => {
    const all = reading.ok ? reading.value.plan[list] : [];
    const ordered = list === "rules" ? all : all.toReversed();
    return (
      all.length > 0 &&
      section(
        list,
        title,
        rows(query, list, ordered, ({ text }) => words(text)),
      )
    );
  };
  return html`
    ${heading(place, reading.ok ? reading.value : undefined)}
    <div class="columns">
      <div class="column">
        ${
          reading.ok
            ? [attention(query, place, reading.value), notes("rules", "Rules"), phases(query, reading.value)]
            : section("unreadable", "This plan cannot be read", failure(reading), "notice bad")
        }
        ${notes("decisions", "Decisions")}${notes("errors", "Errors")}
      </div>
      <div class="column">${reading.ok && briefView(reading.value)}${logs(catalog, query, place)}</div>
    </div>`;
}

function briefView({ brief }: Reading): Content {
  const text = attempt(brief);
  if (!text.ok) return section("brief", "After a compaction", failure(text));
  return html`<section id="brief" class="panel"><details>
    <summary><h2>After a compaction <span class="faint">what the model is told</span></h2></summary>
    ${text.value ? html`<pre>${text.value}</pre>` : html`<p>Nothing of this plan, since it has no work left.</p>`}
    <p class="faint advice">Each conversation also gets its own prompts, open todos and failing command.</p>
  </details></section>`;
}

function goneNotice(id: string, departure: Departure | undefined, shown: Place | undefined): Content {
  const name = `“${departure?.goal || id}”`;
  const [title, advice] =
    shown && shown.id === departure?.movedTo
      ? [`This plan was ${isArchived(shown) ? "archived" : "moved"}`, `It is now at \`${shown.path}\`.`]
      : [
          departure ? `The plan ${name} is gone` : `There is no plan ${name}`,
          `It was deleted or moved, or is on another branch. It will show here if it comes back.${shown ? " Below is another plan." : ""}`,
        ];
  const link =
    shown &&
    html` <a href="?${new URLSearchParams({ plan: shown.id }).toString()}">Stay on the plan below</a>`;
  return section("gone", words(title), html`<p>${words(advice)}${link}</p>`, "notice warn");
}

function noPlan(isGone: boolean): Markup {
  return html`<div class="blank">
    <h1>${isGone ? "No other plan" : "No plan yet"}</h1>
    <p class="faint">${words('Start one with `plankeep new "<goal>"`, and it will appear here.')}</p>
  </div>`;
}
