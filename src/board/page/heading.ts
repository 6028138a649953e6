import { type Content, html, type Markup } from "../../html.ts";
import { isArchived, type Place } from "../../plan/files/project.ts";
import { currentPhase, isFinished, isOpen, isUnverified, type Phase, type Plan } from "../../plan/model.ts";
import { type Reading, type Tally, tallyOf } from "../catalog.ts";
import { chip, count, type Tone, words } from "./parts.ts";

const MOST_SEGMENTS = 24;
const LONG_GOAL = 140;

/** The goal, and how far along it is. */
export function heading(place: Place, reading: Reading | undefined): Markup {
  const goal = reading?.plan.goal || place.id;
  return html`<header>
    <p class="about">
      <code>${place.path}</code>
      ${reading && [standing(reading.plan), reading.seal.sealed ? chip("held", "Sealed") : chip("plain", "Not sealed")]}
      ${isArchived(place) && chip("plain", "Archived")}
    </p>
    <h1${goal.length > LONG_GOAL && html` class="long"`}>${words(goal)}</h1>
    ${reading && reading.plan.phases.length > 0 && progress(reading.plan)}
  </header>`;
}

function standing(plan: Plan): Content {
  if (plan.status === "draft") return chip("warn", "Draft");
  if (plan.phases.length === 0 && plan.status !== "complete") return false;
  if (isFinished(plan))
    return plan.phases.some(isUnverified) ? chip("warn", "Finished, unverified") : chip("good", "Finished");
  const phase = currentPhase(plan);
  return (
    phase && (phase.status === "blocked" ? chip("bad", "Blocked") : chip("accent", `On phase ${phase.id}`))
  );
}

function progress({ phases }: Plan): Markup {
  const whole = tallyOf(phases);
  const tasks = tallyOf(phases.flatMap((phase) => phase.tasks));
  const figure = ({ closed, total }: Tally, noun: string) =>
    total > 0 && html`<span><b>${closed.toLocaleString("en")}</b> of ${count(total, noun)}</span>`;
  return html`<div class="progress">
    <div class="segments" aria-hidden="true">${phases.length > MOST_SEGMENTS ? bar("accent", whole) : phases.map(segment)}</div>
    <p>${figure(whole, "phase")}${figure(tasks, "task")}</p>
  </div>`;
}

function segment(phase: Phase): Markup {
  if (isOpen(phase)) return bar(phase.status === "blocked" ? "bad" : "accent", tallyOf(phase.tasks));
  const closedTone = phase.status === "skipped" ? "plain" : "good";
  return bar(isUnverified(phase) ? "warn" : closedTone, { closed: 1, total: 1 });
}

function bar(tone: Tone, { closed, total }: Tally): Markup {
  return html`<progress class="${tone}" value="${closed}" max="${total || 1}"></progress>`;
}
