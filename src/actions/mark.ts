/** `done`, `start`, `block`, `skip` and `reopen`, which differ only in the status that they write. */

import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { oneLine } from "../markdown/inline.ts";
import { unprovenChecks, verdictsIn } from "../plan/checks/verdict.ts";
import type { Editor } from "../plan/editing/edit.ts";
import { agreeToDraft, changeStatus } from "../plan/editing/status.ts";
import { gateIsOn } from "../plan/files/mode.ts";
import type { Place } from "../plan/files/project.ts";
import { currentPhase, isOpen, type Phase, type Plan, type Task } from "../plan/model.ts";
import { itemAt } from "../plan/naming.ts";
import { changePlan } from "./change.ts";
import { refuseIfUnverified } from "./guards.ts";
import { numberOf, splitIds } from "./names.ts";
import type { PlanOptions, Update } from "./report.ts";
import { targetPlace } from "./target.ts";
import type { Wording } from "./wording.ts";

const VERBS = {
  done: { status: "complete", past: "Completed" },
  start: { status: "in_progress", past: "Started" },
  block: { status: "blocked", past: "Blocked" },
  skip: { status: "skipped", past: "Skipped" },
  reopen: { status: "pending", past: "Reopened" },
} as const;

export interface MarkInput extends PlanOptions {
  readonly ids: readonly string[];
  /** Added to the entry in the log. */
  readonly note?: string;
}

export const done = (machine: Machine, input: MarkInput) => mark(machine, "done", input);
export const start = (machine: Machine, input: Partial<MarkInput>) =>
  mark(machine, "start", { ids: [], ...input });
export const block = (machine: Machine, input: MarkInput & { readonly reason: string }) =>
  mark(machine, "block", input);
export const skip = (machine: Machine, input: MarkInput) => mark(machine, "skip", input);
export const reopen = (machine: Machine, input: MarkInput) => mark(machine, "reopen", input);

async function mark(
  machine: Machine,
  verb: keyof typeof VERBS,
  request: MarkInput & { readonly reason?: string },
): Promise<Update> {
  const { status, past } = VERBS[verb];
  const reason = request.reason === undefined ? undefined : oneLine(request.reason);
  if (verb === "block" && !reason)
    throw new PlankeepError(
      "usage",
      "The reason is empty.",
      'Say what it waits on: `plankeep block 2.3 "needs a key"`.',
    );
  const names = request.ids.flatMap(splitIds);
  if (names.length === 0 && verb !== "start")
    throw new PlankeepError("usage", "Nothing was named.", "Give an id, such as 2.3.");
  const place = await targetPlace(machine, request.plan, "write");
  const verdictOf = verdictsIn(place, machine.env);
  const mayClose = ({ checks }: Phase) => checks.every((check) => verdictOf(check) === "passed");

  const editor: Editor = (plan, outline) => {
    const items = itemsNamed(plan, names);
    if (status === "complete" || status === "in_progress") refuseIfDraft(plan);
    if (status === "complete") {
      refuseIfBlocked(items);
      // A phase that was ticked by hand would not change, and so would pass for done.
      const owed = plan.phases
        .filter((phase) => items.includes(phase))
        .flatMap((phase) => unprovenChecks(phase, verdictOf).map((check) => ({ phase, check })));
      refuseIfUnverified(machine, place, plan, owed, verdictOf);
    }
    if (status === "skipped" && !request.note?.trim()) refuseIfReasonIsOwed(place, items);
    return changeStatus({ ids: items.map(({ id }) => id), status, reason, mayClose })(plan, outline);
  };
  const wording: Wording = ({ before, after, now }) => {
    const items = itemsNamed(before, names).map(({ id }) => itemAt(after, id));
    const closed = after.phases.filter(
      (phase, index) => !isOpen(phase) && isOpen(before.phases[index] as Phase) && !items.includes(phase),
    );
    const isAgreed = before.status === "draft" && after.status !== "draft";
    return [
      isAgreed && "The user agreed to the plan.",
      items.length > 0 ? `${past} ${now(items)}.` : !isAgreed && "Nothing is left to start.",
      closed.length > 0 && `That closes ${now(closed)}.`,
    ];
  };
  const note = [reason, request.note].filter(Boolean).join(" ");
  const editors = names.length === 0 ? [agreeToDraft, editor] : [editor];
  return changePlan(machine, place, editors, { names, wording, note, verdictOf }).update();
}

/** With no name, `start` means the first phase that can be worked on. */
function itemsNamed(plan: Plan, names: readonly string[]): (Phase | Task)[] {
  if (names.length > 0) return [...new Set(names.map((name) => itemAt(plan, name)))];
  const current = currentPhase(plan);
  return current && current.status !== "blocked" ? [current] : [];
}

function refuseIfDraft({ status }: Plan): void {
  if (status !== "draft") return;
  const fix = "Once they do, run `plankeep start` with no id.";
  throw new PlankeepError("draft", "The plan is a draft: the user has not agreed to it yet.", fix);
}

function refuseIfBlocked(named: readonly (Phase | Task)[]): void {
  for (const phase of named.filter((item) => "tasks" in item)) {
    const tasks = phase.tasks.filter((task) => task.status === "blocked" && !named.includes(task));
    const [id, blocked] = [numberOf(phase), tasks.map(numberOf).join(" ")];
    if (!blocked) continue;
    throw new PlankeepError(
      "blocked",
      `Phase ${id} is not done: ${blocked} is blocked.`,
      `If that is done too, run \`plankeep done ${blocked} ${id}\`. To drop it, \`plankeep skip ${blocked}\`.`,
    );
  }
}

/** Skipping is a way past a check and past the gate, so there the person is owed a reason. */
function refuseIfReasonIsOwed(place: Place, named: readonly (Phase | Task)[]): void {
  const checked = named.find((item) => "checks" in item && item.checks.length > 0);
  if (!checked && !gateIsOn(place)) return;
  throw new PlankeepError(
    "no-reason",
    `${checked ? `Phase ${numberOf(checked)} has a check` : "The gate is on"}, so skipping needs a reason.`,
    `Run: plankeep skip ${named.map(numberOf).join(" ")} --note "<why>"`,
  );
}
