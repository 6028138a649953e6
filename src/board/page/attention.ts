import { type Content, html, type Markup } from "../../html.ts";
import { isUnverified, unprovenChecks, type Verdict, type VerdictOf } from "../../plan/checks/verdict.ts";
import { handleOf } from "../../plan/files/choose.ts";
import type { Place } from "../../plan/files/project.ts";
import { describeDoubt, type Phase, type Task, textOf } from "../../plan/model.ts";
import type { Entry } from "../../plan/reading/entries.ts";
import { explainHeld } from "../../recite/reminders.ts";
import { withoutSecrets } from "../../secrets.ts";
import { showEntry } from "../../trust/approval.ts";
import type { SealView } from "../../trust/view.ts";
import type { Reading } from "../catalog.ts";
import { blockersOf } from "../summary.ts";
import { type Query, rows } from "./paging.ts";
import { clipped, section, type Tone, words, wrapMatches } from "./parts.ts";

const OWED: Record<Verdict, string> = {
  passed: "passed",
  "not run": "has no pass on record",
  failed: "failed on its last run",
  stale: "last passed on files that have since changed",
};

/** What waits for a person: blockers, ticks that no check backs, lines in doubt, and held entries. */
export function attention(query: Query, place: Place, { plan, seal, verdictOf }: Reading): Content {
  const notice = <T>(
    id: string,
    tone: Tone,
    title: string,
    items: readonly T[],
    draw: (item: T) => Markup,
    advice?: Markup,
  ) =>
    items.length > 0 &&
    section(
      id,
      html`${title} <span>${items.length}</span>`,
      [rows(query, id, items, draw), advice],
      `notice ${tone}`,
    );
  return [
    notice("blocked", "bad", "Blocked", blockersOf(plan), blocker),
    notice(
      "unverified",
      "warn",
      "Unverified",
      plan.phases.filter((phase) => isUnverified(phase, verdictOf)),
      (phase) => unverified(phase, verdictOf),
    ),
    notice(
      "doubts",
      "warn",
      "Unclear, so the plan stays open",
      plan.doubts,
      (doubt) => html`In ${place.path}, ${describeDoubt(doubt)}.`,
    ),
    notice("held", "held", "Held", seal.held, heldEntry, howToApprove(place, seal)),
  ];
}

function blocker(item: Phase | Task): Markup {
  return row(item, item.reason ? words(item.reason) : "No reason given.");
}

function unverified(phase: Phase, verdictOf: VerdictOf): Markup {
  const owed = unprovenChecks(phase, verdictOf).map(
    (check, index) =>
      html`${index > 0 && ", and "}<code>${clipped(withoutSecrets(check.command))}</code> ${OWED[verdictOf(check)]}`,
  );
  return row(phase, html`Marked complete, but ${owed}.`);
}

function row(item: Phase | Task, detail: Content): Markup {
  return html`<span class="id">${item.id}</span>
    <div>${words(textOf(item))}<p class="faint">${detail}</p></div>`;
}

function heldEntry(entry: Entry): Markup {
  const marked = (text: string) =>
    wrapMatches(text, /(<U\+[\dA-F]{4,6}>)/, (char) => html`<mark>${char}</mark>`);
  return html`<samp>${clipped(showEntry(entry), marked)}</samp>`;
}

function howToApprove(place: Place, seal: SealView): Markup {
  // The command gets pasted into a shell, and a plan's name may itself be outside text.
  const id = /^\w[\w./-]*$/.test(place.id) ? place.id : `@${handleOf(place)}`;
  return html`<p class="faint advice">
    ${words(explainHeld(seal))} If you agree with what is held, you can release it in your own terminal:
    <code class="command">plankeep approve --plan ${id}</code>
  </p>`;
}
