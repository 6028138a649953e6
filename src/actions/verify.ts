import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { asCode } from "../markdown/inline.ts";
import { commandLineFor } from "../plan/checks/command-line.ts";
import { recordResults } from "../plan/checks/record.ts";
import { isRunOf, type Run, runCheck } from "../plan/checks/run.ts";
import { loadPlan } from "../plan/files/load.ts";
import { realPath } from "../plan/files/project.ts";
import type { Check, Plan } from "../plan/model.ts";
import { withoutSecrets } from "../secrets.ts";
import { changePlan } from "./change.ts";
import type { PlanOptions, Update } from "./report.ts";
import { shownTo } from "./shown.ts";
import { targetPlace } from "./target.ts";

const LISTED = 10;

export interface VerifyInput extends PlanOptions {
  /** A program and its arguments. */
  readonly command: readonly string[];
  /** Sends the command's output to standard error, which leaves standard output to a report. */
  readonly toStderr?: boolean;
}

export interface Verified extends Update, Pick<Run, "verdict" | "changed"> {
  readonly passed: boolean;
}

/** Runs the words on its own command line, never the text in the plan, so a host's permission prompt sees all of it. */
export async function verify(machine: Machine, input: VerifyInput): Promise<Verified> {
  const place = await targetPlace(machine, input.plan, "write");
  const isRun = ({ command }: Check) => isRunOf(command, input.command);
  const plan = loadPlan(place);
  const phases = plan.phases.filter(({ checks }) => checks.some(isRun));
  const check = phases[0]?.checks.find(isRun);
  if (!check) throw noSuchCheck(shownTo(machine, place, plan).plan);

  const run = runCheck(machine, place, input.command, input.toStderr ? 2 : 1);
  const { verdict, changed } = run;
  const where = realPath(machine.cwd) === place.root ? "" : ", run in the project's root,";
  const summary = `The check of phase ${phases.map(({ id }) => id).join(", ")}${where} ${outcomeOf(run)}.`;
  const record = recordResults((each) => (isRun(each) ? run.resultFor(each.command) : undefined));
  const update = changePlan(machine, place, [record], {
    wording: () => [summary],
    note: asCode(check.command),
  }).update();
  const next = verdict === "stale" ? adviceOn(changed) : update.next;
  return { ...update, next, verdict, changed, passed: verdict === "passed" };
}

function adviceOn(changed: readonly string[]): string {
  const more = changed.length > LISTED ? ` and ${changed.length - LISTED} more` : "";
  const names = changed.slice(0, LISTED).join(", ") + more;
  return `Changed: ${names}. Run the check again. If it rewrites them each time, have git ignore them in .gitignore.`;
}

function outcomeOf({ verdict, failure }: Run): string {
  if (verdict === "stale") return "is stale: files changed while it ran";
  return failure ? `failed (${failure})` : "passed";
}

function noSuchCheck({ phases }: Plan): PlankeepError {
  const lines = phases.flatMap(({ id, checks }) =>
    checks.map(({ command }) => `\n  ${id}: plankeep verify -- ${commandLineFor(withoutSecrets(command))}`),
  );
  const fix =
    lines.length > 0
      ? `The plan's checks are:${lines.slice(0, LISTED).join("")}`
      : 'Give a phase a check with `plankeep add 2 --check "<command>"`.';
  return new PlankeepError(
    "unknown-check",
    "No phase has that command as its check, so it was not run.",
    fix,
  );
}
