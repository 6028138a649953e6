import { html, type Markup } from "../../html.ts";
import { isUnverified, type Verdict, type VerdictOf, verdictInPhase } from "../../plan/checks/verdict.ts";
import { type Check, currentPhase, isOpen, type Phase, type Plan, type Task } from "../../plan/model.ts";
import { withoutSecrets } from "../../secrets.ts";
import type { SealView } from "../../trust/view.ts";
import type { Reading } from "../catalog.ts";
import { tallyOf } from "../summary.ts";
import { paged, type Query } from "./paging.ts";
import { chip, clipped, count, section, statusMark, type Tone, textKey, timeOf, words } from "./parts.ts";

const LIST = "phases";
const LINES_A_PAGE = 300;
const TONES: Record<Verdict, Tone> = { passed: "good", "not run": "plain", failed: "bad", stale: "warn" };

/** Pages are cut by tasks, since one phase may hold them all. A phase with none takes one line. */
interface Line {
  readonly phase: Phase;
  readonly task?: Task;
}

/** A long plan opens where the work is, and then stays on that page while the work moves on. */
export function pinPhasePage(query: Query, plan: Plan): void {
  if (query.has(LIST)) return;
  const lines = linesOf(plan);
  if (lines.length <= LINES_A_PAGE) return;
  const current = currentPhase(plan);
  const next = current?.tasks.find(isOpen);
  const index = lines.findIndex(({ phase, task }) => (next ? task === next : phase === current));
  query.set(LIST, String(Math.floor(Math.max(index, 0) / LINES_A_PAGE) + 1));
}

export function phases(query: Query, reading: Reading): Markup {
  const { plan } = reading;
  if (plan.phases.length === 0)
    return section(LIST, "Phases", html`<p class="empty">This plan has no phases yet.</p>`);
  const current = currentPhase(plan);
  const draw = (lines: readonly Line[]) =>
    [...new Set(lines.map(({ phase }) => phase))].map((phase) => {
      const tasks = lines.flatMap((line) => (line.phase === phase && line.task) || []);
      return phaseView(phase, tasks, phase === current, reading);
    });
  return section(LIST, "Phases", paged(query, LIST, linesOf(plan), LINES_A_PAGE, draw));
}

function linesOf(plan: Plan): Line[] {
  return plan.phases.flatMap((phase) =>
    phase.tasks.length > 0 ? phase.tasks.map((task) => ({ phase, task })) : { phase },
  );
}

function phaseView(
  phase: Phase,
  tasks: readonly Task[],
  isCurrent: boolean,
  { seal, verdictOf }: Reading,
): Markup {
  const { id, title, status, checks } = phase;
  const { done, skipped, total } = tallyOf(phase.tasks);
  const chips = [
    seal.holds("title", title) && chip("held", "held"),
    isUnverified(phase, verdictOf) && chip("warn", "unverified"),
  ];
  return html`<details id="phase-${id}" data-key="${textKey(title)}" class="phase ${status}${isCurrent && " current"}"${isOpen(phase) && html` open`}>
    <summary>
      ${statusMark(status)}<span class="id">${id}</span>
      <h3>${words(title)}${chips}</h3>
      ${total > 0 && html`<span class="tally">${done}/${total}${skipped > 0 && `, ${skipped} skipped`}</span>`}
    </summary>
    ${total > 0 ? html`<ul>${tasks.map((task) => taskView(task, seal))}</ul>` : stepsView(phase)}
    ${checks.map((check) => checkView(check, phase, verdictOf))}
  </details>`;
}

function stepsView({ steps = [] }: Phase): Markup {
  if (steps.length === 0) return html`<p class="faint">No tasks listed.</p>`;
  const shown = steps
    .slice(0, LINES_A_PAGE)
    .map((step) => html`<li class="step" data-key="${textKey(step)}">${words(step)}</li>`);
  const rest = steps.length - shown.length;
  return html`<ul>${shown}${rest > 0 && html`<li class="faint">… and ${count(rest, "more step")}</li>`}</ul>`;
}

function taskView({ id, text, status }: Task, seal: SealView): Markup {
  return html`<li id="task-${id}" data-key="${textKey(text)}" class="${status}">
    ${statusMark(status)}<span class="id">${id}</span>
    <span>${words(text)}${seal.holds("task", text) && chip("held", "held")}</span>
  </li>`;
}

function checkView(check: Check, phase: Phase, verdictOf: VerdictOf): Markup {
  const { command, result } = check;
  const verdict = verdictInPhase(check, phase, verdictOf);
  return html`<p class="check">
    <span class="faint">Check</span><code>${clipped(withoutSecrets(command))}</code>
    ${chip(TONES[verdict], verdict)}
    ${result && verdict !== "not run" && timeOf(result.at)}
    ${verdict === "stale" && html`<span class="faint">Files have changed since it passed.</span>`}
  </p>`;
}
