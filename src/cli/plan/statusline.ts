import { fstatSync } from "node:fs";
import { type PlanOptions, type PlanReport, tally } from "../../actions/report.ts";
import { statusline } from "../../actions/statusline.ts";
import { bestEffort } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import { shorten } from "../../shorten.ts";
import { type Output, output, printJson, printPainted } from "../output.ts";
import { readStdin } from "./input.ts";

/** What Claude Code, and hosts that follow it, send to a status line command. */
interface Session {
  readonly session_id?: unknown;
  readonly cwd?: unknown;
  readonly workspace?: { readonly current_dir?: unknown };
}

const WAIT_MS = 150;
const TITLE_BYTES = 60;

export async function printStatusline(
  caller: Machine,
  { plan, json }: PlanOptions & { json?: boolean },
): Promise<void> {
  const session = await readSession();
  const cwd = session?.workspace?.current_dir ?? session?.cwd;
  const machine = typeof cwd === "string" ? { ...caller, cwd } : caller;
  const conversation = typeof session?.session_id === "string" ? session.session_id : undefined;
  const report = await statusline(machine, { plan, conversation });
  if (!report) return;
  // A host shows colours although it reads from a pipe.
  const out = output(machine.env, session && !machine.env.NO_COLOR ? true : undefined);
  if (json) printJson(report);
  else printPainted([lineOf(out, report)]);
}

function lineOf({ paint, bar }: Output, plan: PlanReport): string {
  const { phases } = plan;
  const { done, skipped, total } = tally(phases);
  const counts = {
    skipped,
    blocked: phases.flatMap((phase) => [phase, ...phase.tasks]).filter(({ status }) => status === "blocked")
      .length,
    unverified: phases.filter(({ unverified }) => unverified).length,
    held: plan.held,
  };
  const flags = Object.entries(counts).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));
  const progress = total > 0 ? `${bar(done + skipped, total, 8)}${done}/${total} ` : "";
  const title = plan.finished ? "finished" : (phases[(plan.current ?? 0) - 1]?.title ?? plan.goal);
  const warnings = [...(plan.draft ? ["draft"] : []), ...flags].map((flag) => ` · ${paint("yellow", flag)}`);
  return progress + paint(undefined, shorten(title, TITLE_BYTES)) + warnings.join("");
}

/** Any other caller may leave standard input open and silent, so the wait is short. */
async function readSession(): Promise<Session | undefined> {
  if (fstatSync(0).isCharacterDevice()) return undefined;
  const timer = setTimeout(() => process.stdin.destroy(), WAIT_MS);
  const bytes = await readStdin().catch(() => undefined);
  clearTimeout(timer);
  return bestEffort(() => JSON.parse(String(bytes))) ?? undefined;
}
