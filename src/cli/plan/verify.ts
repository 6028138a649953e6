import spawn from "cross-spawn";
import { shownTo } from "../../actions/shown.ts";
import { targetPlace } from "../../actions/target.ts";
import { errorCode, PlankeepError } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import { commandLineFor, isRunOf, resultOf } from "../../plan/checks/check.ts";
import { projectFiles } from "../../plan/checks/project-files.ts";
import { recordResult } from "../../plan/editing/extend.ts";
import { loadPlan } from "../../plan/files/load.ts";
import { pause } from "../../plan/files/lock.ts";
import { updatePlan } from "../../plan/files/update.ts";
import type { Plan } from "../../plan/model.ts";
import type { PlanOptions } from "./index.ts";
import { reportUpdate } from "./report.ts";

const LISTED = 10;
const CLOCK_TICK_MS = 16;

/** Runs the words on its own command line, never the text in the plan, so a host's permission prompt sees all of it. */
export async function run(machine: Machine, args: readonly string[], options: PlanOptions): Promise<void> {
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
    stdio: ["inherit", options.json ? 2 : "inherit", "inherit"],
  });
  const passed = status === 0;
  const result = resultOf(passed, machine.now(), () => projectFiles(place.root, machine.env));
  // File times trail the clock by a tick, and an edit straight after this must count as later.
  pause(CLOCK_TICK_MS);
  const failure = error ? `could not start: ${errorCode(error)}` : (signal ?? `exit ${status}`);
  const outcome = passed ? "passed" : `failed (${failure})`;
  const summary = `The check of phase ${idsIn(plan)} ${outcome}.`;
  const { after } = updatePlan(
    place,
    machine.now(),
    [recordResult(ran, result)],
    () => `${summary} ${args.join(" ")}`,
  );
  reportUpdate(machine, place, after, options, () => summary);
  if (!passed) process.exitCode = 1;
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
