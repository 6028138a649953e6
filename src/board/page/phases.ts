import { type Content, html, type Markup } from "../../html.ts";
import {
  type Check,
  currentPhase,
  isOpen,
  isUnverified,
  type Phase,
  type Plan,
  type Task,
} from "../../plan/model.ts";
import { hashOf } from "../../trust/fields.ts";
import type { SealView } from "../../trust/view.ts";
import { type Reading, tallyOf } from "../catalog.ts";
import { paged, type Query } from "./paging.ts";
import { chip, clipped, section, statusMark, timeOf, words } from "./parts.ts";

const LIST = "phases";
const LINES_A_PAGE = 300;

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

export function phases(query: Query, { plan, seal }: Reading): Markup {
  if (plan.phases.length === 0)
    return section(LIST, "Phases", html`<p class="empty">This plan has no phases yet.</p>`);
  const current = currentPhase(plan);
  const draw = (lines: readonly Line[]) =>
    [...new Set(lines.map(({ phase }) => phase))].map((phase) => {
      const tasks = lines.flatMap((line) => (line.phase === phase && line.task) || []);
      return phaseView(phase, tasks, phase === current, seal);
    });
  return section(LIST, "Phases", paged(query, LIST, linesOf(plan), LINES_A_PAGE, draw));
}

function linesOf(plan: Plan): Line[] {
  return plan.phases.flatMap((phase) =>
    phase.tasks.length > 0 ? phase.tasks.map((task) => ({ phase, task })) : { phase },
  );
}

function phaseView(phase: Phase, tasks: readonly Task[], isCurrent: boolean, seal: SealView): Markup {
  const {
    id,
    number,
    title,
    status,
    checks: [check],
  } = phase;
  const { closed, total } = tallyOf(phase.tasks);
  const chips = [
    number !== undefined && chip("plain", `numbered ${number} in the file`),
    seal.holds("phase", title) && chip("held", "held"),
    isUnverified(phase) && chip("warn", "unverified"),
  ];
  return html`<details id="phase-${id}" data-key="${hashOf(title)}" class="phase ${status}${isCurrent && " current"}"${isOpen(phase) && html` open`}>
    <summary>
      ${statusMark(status)}<span class="id">${id}</span>
      <h3>${words(title)}${chips}</h3>
      ${total > 0 && html`<span class="tally">${closed}/${total}</span>`}
    </summary>
    ${total > 0 ? html`<ul>${tasks.map((task) => taskView(task, seal))}</ul>` : html`<p class="faint">No tasks listed.</p>`}
    ${check && checkView(check)}
  </details>`;
}

function taskView({ id, text, status }: Task, seal: SealView): Markup {
  return html`<li id="task-${id}" data-key="${hashOf(text)}" class="${status}">
    ${statusMark(status)}<span class="id">${id}</span>
    <span>${words(text)}${seal.holds("task", text) && chip("held", "held")}</span>
  </li>`;
}

function checkView({ command, result }: Check): Content {
  const outcome = result
    ? [result.passed ? chip("good", "passed") : chip("bad", "failed"), timeOf(result.at)]
    : chip("plain", "not run");
  return html`<p class="check"><span class="faint">Check</span><code>${clipped(command)}</code>${outcome}</p>`;
}
