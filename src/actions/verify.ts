import spawn from "cross-spawn";
import { errorCode, PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { commandLineFor, isRunOf, resultOf } from "../plan/checks/check.ts";
import { projectFiles } from "../plan/checks/project-files.ts";
import { recordResult } from "../plan/editing/extend.ts";
import { loadPlan } from "../plan/files/load.ts";
import { pause } from "../plan/files/lock.ts";
import type { Plan } from "../plan/model.ts";
import { changePlan } from "./change.ts";
import type { PlanOptions } from "./report.ts";
import { type Update, updateOf } from "./report.ts";
import { shownTo } from "./shown.ts";
import { targetPlace } from "./target.ts";

const LISTED = 10;
const CLOCK_TICK_MS = 16;

export interface VerifyInput extends PlanOptions {
  /** A program and its arguments. */
  readonly command: readonly string[];
  /** Sends the command's output to standard error, which leaves standard output to a report. */
  readonly toStderr?: boolean;
}

/** Runs the words on its own command line, never the text in the plan, so a host's permission prompt sees all of it. */
export async function verify(machine: Machine, options: VerifyInput): Promise<Update & { passed: boolean }> {
  const args = options.command;
  const place = await targetPlace(machine, options.plan, "write");
  const ran = (command: string) => isRunOf(command, args);
  const idsIn = ({ phases }: Plan) =>
    phases
      .filter(({ checks: [check] }) => check && ran(check.command))
      .map(({ id }) => id)
      .join(", ");
  const plan = loadPlan(place);
  if (!idsIn(plan)) throw noSuchCheck(shownTo(machine, place, plan).plan);

  const [program = "", ...rest] = args;
  const { status, signal, error } = spawn.sync(program, rest, {
    cwd: machine.cwd,
    env: machine.env,
    stdio: ["inherit", options.toStderr ? 2 : "inherit", "inherit"],
  });
  const passed = status === 0;
  const result = resultOf(passed, machine.now(), () => projectFiles(place.root, machine.env));
  // File times trail the clock by a tick, and an edit straight after this must count as later.
  pause(CLOCK_TICK_MS);
  const failure = error ? `could not start: ${errorCode(error)}` : (signal ?? `exit ${status}`);
  const outcome = passed ? "passed" : `failed (${failure})`;
  const summary = `The check of phase ${idsIn(plan)} ${outcome}.`;
  const { after } = changePlan(
    machine,
    place,
    [recordResult(ran, result)],
    () => `${summary} ${args.join(" ")}`,
  );
  return { ...updateOf(machine, place, after, () => summary), passed };
}

function noSuchCheck({ phases }: Plan): PlankeepError {
  const checks = phases.flatMap(({ id, checks: [check] }) =>
    check ? `\n  ${id}: plankeep verify -- ${commandLineFor(check.command)}` : [],
  );
  const fix =
    checks.length > 0
      ? `The plan's checks are:${checks.slice(0, LISTED).join("")}`
      : 'Give a phase a check with `plankeep add 2 --check "<command>"`.';
  return new PlankeepError(
    "unknown-check",
    "No phase has that command as its check, so it was not run.",
    fix,
  );
}
