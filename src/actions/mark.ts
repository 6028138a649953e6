/** `done`, `start`, `block`, `skip` and `reopen`, which differ only in the status that they write. */

import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { oneLine } from "../markdown/inline.ts";
import { commandLineFor } from "../plan/checks/command-line.ts";
import { type Verdict, verdictsIn } from "../plan/checks/verdict.ts";
import { agreeToDraft, changeStatus, type Edited, type Editor, itemAt } from "../plan/editing/edit.ts";
import type { Place } from "../plan/files/project.ts";
import { currentPhase, isOpen, type Phase, type Plan, type Task, textOf } from "../plan/model.ts";
import { changePlan } from "./change.ts";
import type { PlanOptions } from "./report.ts";
import { type Update, updateOf } from "./report.ts";
import { HELD, shownTo } from "./shown.ts";
import { targetPlace } from "./target.ts";

const VERBS = {
  done: { status: "complete", past: "Completed" },
  start: { status: "in_progress", past: "Started" },
  block: { status: "blocked", past: "Blocked" },
  skip: { status: "skipped", past: "Skipped" },
  reopen: { status: "pending", past: "Reopened" },
} as const;

const OBJECTIONS: Record<Exclude<Verdict, "passed">, string> = {
  "not run": "its check has not been run",
  failed: "its check failed",
  stale: "the project's files have changed since its check passed",
};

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
  if (reason === "")
    throw new PlankeepError(
      "usage",
      "The reason is empty.",
      'Say what it waits on: `plankeep block 2.3 "needs a key"`.',
    );
  const place = await targetPlace(machine, request.plan, "write");
  const verdictOf = verdictsIn(place, machine.env);
  const verdict = ({ checks }: Phase) => checks.map(verdictOf).find((each) => each !== "passed") ?? "passed";

  const isBare = request.ids.length === 0;
  /** With no id, `start` means the first phase that can be worked on. */
  const idsIn = (plan: Plan) => {
    const current = currentPhase(plan);
    if (!isBare) return request.ids.flatMap((id) => id.match(/[^, ]+/g) ?? id);
    return current && current.status !== "blocked" ? [current.id] : [];
  };
  const editor: Editor = (plan, outline) => {
    const ids = idsIn(plan);
    const items = ids.map((id) => itemAt(plan, id));
    if (plan.status === "draft" && (status === "complete" || status === "in_progress")) {
      throw new PlankeepError(
        "draft",
        "The plan is a draft: the user has not agreed to it yet.",
        "Once they do, run `plankeep start` with no id.",
      );
    }
    for (const item of status === "complete" ? items : []) {
      if ("tasks" in item)
        refuseUnlessClosable(item, items, verdict(item), () => commandShown(machine, place, plan, item));
    }
    return changeStatus({ ids, status, reason, mayClose: (phase) => verdict(phase) === "passed" })(
      plan,
      outline,
    );
  };

  const describe = ({ before, after }: Edited, name: (item: Phase | Task) => string) => {
    const items = idsIn(before).map((id) => itemAt(after, id));
    const closed = after.phases.filter(
      (phase, index) => !isOpen(phase) && isOpen(before.phases[index] as Phase) && !items.includes(phase),
    );
    return (
      [
        before.status === "draft" && after.status !== "draft" && "The user agreed to the plan.",
        items.length > 0 && `${past} ${items.map(name).join(", ")}.`,
        closed.length > 0 && `That closes phase ${closed.map(name).join(", ")}.`,
      ]
        .filter(Boolean)
        .join(" ") || "Nothing is left to start."
    );
  };
  const logged = (edited: Edited) =>
    [describe(edited, (item) => `${item.id} "${textOf(item)}"`), reason, request.note]
      .filter(Boolean)
      .join(" ");
  const edited = changePlan(machine, place, isBare ? [agreeToDraft, editor] : [editor], logged);
  return updateOf(machine, place, edited.after, () => describe(edited, ({ id }) => id));
}

function refuseUnlessClosable(
  phase: Phase,
  named: readonly (Phase | Task)[],
  verdict: Verdict,
  command: () => string,
): void {
  const blocked = phase.tasks
    .filter((task) => task.status === "blocked" && !named.includes(task))
    .map(({ id }) => id)
    .join(" ");
  if (blocked) {
    throw new PlankeepError(
      "blocked",
      `Phase ${phase.id} is not done: ${blocked} is blocked.`,
      `If that is done too, run \`plankeep done ${blocked} ${phase.id}\`. To drop it, \`plankeep skip ${blocked}\`.`,
    );
  }
  if (verdict === "passed") return;
  const fix =
    command() === HELD
      ? "Run it with `plankeep verify -- <command>`. `plankeep resume` shows the command."
      : `Run: plankeep verify -- ${commandLineFor(command())}`;
  throw new PlankeepError("unverified", `Phase ${phase.id} is not done: ${OBJECTIONS[verdict]}.`, fix);
}

function commandShown(machine: Machine, place: Place, plan: Plan, { id }: Phase): string {
  return shownTo(machine, place, plan).plan.phases[Number(id) - 1]?.checks[0]?.command ?? HELD;
}
