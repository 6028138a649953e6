import { type Content, html, type Markup } from "../../html.ts";
import { isUnverified, type VerdictOf } from "../../plan/checks/verdict.ts";
import { isArchived, type Place } from "../../plan/files/project.ts";
import { currentPhase, isOpen, type Phase } from "../../plan/model.ts";
import type { Reading } from "../catalog.ts";
import { isWorkedOut, type Tally, tallyOf } from "../summary.ts";
import { chip, count, type Tone, words } from "./parts.ts";

const MOST_SEGMENTS = 24;
const LONG_GOAL = 140;

/** The goal, and how far along it is. */
export function heading(place: Place, reading: Reading | undefined): Markup {
  const goal = reading?.plan.goal || place.id;
  return html`<header>
    <p class="about">
      <code>${place.path}</code>
      ${reading && standing(reading)}
      ${isArchived(place) && chip("plain", "Archived")}
    </p>
    <h1${goal.length > LONG_GOAL && html` class="long"`}>${words(goal)}</h1>
    ${reading && reading.plan.phases.length > 0 && progress(reading)}
  </header>`;
}

function standing({ plan, verdictOf }: Reading): Content {
  if (plan.status === "draft") return chip("warn", "Draft");
  if (isWorkedOut(plan))
    return plan.phases.some((phase) => isUnverified(phase, verdictOf))
      ? chip("warn", "Finished, unverified")
      : chip("good", "Finished");
  const phase = currentPhase(plan);
  return (
    phase && (phase.status === "blocked" ? chip("bad", "Blocked") : chip("accent", `On phase ${phase.id}`))
  );
}

function progress({ plan: { phases }, verdictOf }: Reading): Markup {
  const whole = tallyOf(phases);
  const tasks = tallyOf(phases.flatMap((phase) => phase.tasks));
  const figure = ({ done, skipped, total }: Tally, noun: string) =>
    total > 0 &&
    html`<span><b>${done.toLocaleString("en")}</b> of ${count(total, noun)}${skipped > 0 && `, ${skipped} skipped`}</span>`;
  return html`<div class="progress">
    <div class="segments" aria-hidden="true">${phases.length > MOST_SEGMENTS ? bar("accent", whole) : phases.map((phase) => segment(phase, verdictOf))}</div>
    <p>${figure(whole, "phase")}${figure(tasks, "task")}</p>
  </div>`;
}

function segment(phase: Phase, verdictOf: VerdictOf): Markup {
  if (isOpen(phase)) return bar(phase.status === "blocked" ? "bad" : "accent", tallyOf(phase.tasks));
  const closedTone = phase.status === "skipped" ? "plain" : "good";
  return bar(isUnverified(phase, verdictOf) ? "warn" : closedTone, { done: 1, total: 1 });
}

function bar(tone: Tone, { done, total }: Omit<Tally, "skipped">): Markup {
  return html`<progress class="${tone}" value="${done}" max="${total || 1}"></progress>`;
}
