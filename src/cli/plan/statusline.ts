import { fstatSync } from "node:fs";
import { shownTo } from "../../actions/shown.ts";
import { targetPlace } from "../../actions/target.ts";
import { bestEffort, errorCode } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import { loadPlan } from "../../plan/files/load.ts";
import { findProject, type Place } from "../../plan/files/project.ts";
import { currentPhase, isFinished, isUnverified, itemsOf } from "../../plan/model.ts";
import { bindingOf, boundPlace } from "../../session/binding.ts";
import { shorten } from "../../shorten.ts";
import { output, printJson, printPainted } from "../output.ts";
import type { PlanOptions } from "./index.ts";
import { readStdin } from "./input.ts";
import { closedPhases, planJson } from "./report.ts";

/** What Claude Code, and hosts that follow it, send to a status line command. */
interface Session {
  readonly session_id?: unknown;
  readonly cwd?: unknown;
  readonly workspace?: { readonly current_dir?: unknown };
}

const WAIT_MS = 150;
const TITLE_BYTES = 60;

export async function run(caller: Machine, options: PlanOptions): Promise<void> {
  if (caller.env.PLANNING_DISABLED === "1") return;
  const session = await readSession();
  const cwd = session?.workspace?.current_dir ?? session?.cwd;
  const machine = typeof cwd === "string" ? { ...caller, cwd } : caller;
  const place = await placeFor(machine, session, options.plan);
  if (!place) return;
  const shown = shownTo(machine, place, loadPlan(place));
  if (options.json) return printJson(planJson(shown));

  const { plan, view } = shown;
  // A host shows colours although it reads from a pipe.
  const { paint, bar } = output(machine.env, session && !machine.env.NO_COLOR ? true : undefined);
  const counts = {
    blocked: itemsOf(plan).filter(({ status }) => status === "blocked").length,
    unverified: plan.phases.filter(isUnverified).length,
    held: view.held.length,
  };
  const flags = Object.entries(counts).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));
  const progress =
    plan.phases.length > 0
      ? `${bar(closedPhases(plan), plan.phases.length, 8)}${closedPhases(plan)}/${plan.phases.length} `
      : "";
  const title = isFinished(plan) ? "finished" : (currentPhase(plan)?.title ?? plan.goal);
  const warnings = [...(plan.status === "draft" ? ["draft"] : []), ...flags].map(
    (flag) => ` · ${paint("yellow", flag)}`,
  );
  printPainted([progress + paint(undefined, shorten(title, TITLE_BYTES)) + warnings.join("")]);
}

/** The conversation's own plan where it has one. With no plan to show, a status line is empty. */
async function placeFor(
  machine: Machine,
  session: Session | undefined,
  id: string | undefined,
): Promise<Place | undefined> {
  const conversation = session?.session_id;
  const root = findProject(machine.cwd, machine.env);
  const isFree = id === undefined && !machine.env.PLAN_ID && typeof conversation === "string";
  const binding = isFree ? bestEffort(() => bindingOf(machine, conversation, root)) : undefined;
  try {
    return (binding && (await boundPlace(binding, root))) ?? (await targetPlace(machine, id, "read"));
  } catch (error) {
    if (errorCode(error) === "no-plan" || errorCode(error) === "ambiguous-plan") return undefined;
    throw error;
  }
}

/** Any other caller may leave standard input open and silent, so the wait is short. */
async function readSession(): Promise<Session | undefined> {
  if (fstatSync(0).isCharacterDevice()) return undefined;
  const timer = setTimeout(() => process.stdin.destroy(), WAIT_MS);
  const bytes = await readStdin().catch(() => undefined);
  clearTimeout(timer);
  return bestEffort(() => JSON.parse(String(bytes))) ?? undefined;
}
