import { resolve } from "node:path";
import { heldIds, type Shown, shownTo } from "../../actions/shown.ts";
import { targetPlace } from "../../actions/target.ts";
import type { Machine } from "../../machine.ts";
import { loadPlan } from "../../plan/files/load.ts";
import { gateIsOn } from "../../plan/files/mode.ts";
import { placeOfFile } from "../../plan/files/project.ts";
import { decodeText } from "../../plan/files/read.ts";
import {
  currentPhase,
  describeResult,
  isOpen,
  isUnverified,
  type Phase,
  type Status,
  type Task,
} from "../../plan/model.ts";
import { parsePlan } from "../../plan/reading/parse.ts";
import { type Output, output, printJson, printPainted, type Style } from "../output.ts";
import type { PlanOptions } from "./index.ts";
import { readNamedFile } from "./input.ts";
import { closedPhases, planJson } from "./report.ts";

interface Options extends PlanOptions {
  readonly all?: boolean;
  readonly file?: string;
}

const SIGNS: Record<Status, { plain: string; rich: string; style?: Style }> = {
  pending: { plain: "[ ]", rich: "○" },
  in_progress: { plain: "[>]", rich: "▶", style: "cyan" },
  complete: { plain: "[x]", rich: "✓", style: "green" },
  blocked: { plain: "[!]", rich: "■", style: "red" },
  skipped: { plain: "[-]", rich: "–", style: "dim" },
};
const LISTED_IDS = 30;

export async function run(machine: Machine, options: Options): Promise<void> {
  const place = options.file === undefined ? await targetPlace(machine, options.plan, "read") : undefined;
  const shown = place ? shownTo(machine, place, loadPlan(place)) : shownFile(machine, options.file ?? "");
  const gate = place !== undefined && gateIsOn(place);
  if (options.json) printJson({ ...planJson(shown), gate });
  else printPainted(statusLines(output(machine.env), shown, gate, options.all));
}

/** Naming a sealed plan's file is no way around its seal. */
function shownFile(machine: Machine, path: string): Shown {
  const file = resolve(machine.cwd, path);
  const plan = parsePlan(decodeText(readNamedFile(file)));
  const place = placeOfFile(file);
  return place
    ? { ...shownTo(machine, place, plan), path }
    : { id: path, path, plan, view: { sealed: false, held: [], holds: () => false } };
}

function statusLines(out: Output, { path, plan, view }: Shown, gate: boolean, all = false): string[] {
  const { paint } = out;
  const current = currentPhase(plan);
  const closed = closedPhases(plan);
  const held = heldIds(view);
  const facts = [
    plan.phases.length > 0 ? `${closed}/${plan.phases.length} phases` : "no phases",
    gate && "gate on",
    path,
  ];
  const lines = [
    ...(plan.goal ? [paint("bold", plan.goal)] : []),
    out.bar(closed, plan.phases.length) + paint("dim", facts.filter(Boolean).join(" · ")),
  ];
  if (plan.status === "draft") lines.push(paint("yellow", "Draft: the user has not agreed to it yet."));
  if (view.sealed) lines.push(paint("yellow", `Sealed after ${view.cause}.`));
  if (held.length > 0) {
    const more = held.length > LISTED_IDS ? ` and ${held.length - LISTED_IDS} more` : "";
    lines.push(
      paint(
        "yellow",
        `Held: ${held.slice(0, LISTED_IDS).join(", ")}${more}. A person can release it with \`plankeep approve\`.`,
      ),
    );
  }
  if (plan.phases.length > 0) lines.push("");
  for (const phase of plan.phases) {
    const isExpanded = all || phase === current;
    lines.push(phaseLine(out, phase, phase === current));
    for (const task of phase.tasks) {
      if (isExpanded || task.status === "blocked") lines.push(`    ${itemLine(out, task, task.text)}`);
    }
    if (phase.checks[0] && (isExpanded || isUnverified(phase))) {
      lines.push(paint("dim", `    Check: ${phase.checks[0].command} (${describeResult(phase.checks[0])})`));
    }
  }
  return lines;
}

function phaseLine(out: Output, phase: Phase, isCurrent: boolean): string {
  const { tasks, number } = phase;
  const count = tasks.length > 0 ? ` ${tasks.filter((task) => !isOpen(task)).length}/${tasks.length}` : "";
  const numbered = number ? ` (numbered ${number} in the file)` : "";
  return (
    itemLine(out, phase, phase.title, isCurrent ? "bold" : undefined) +
    out.paint("dim", count + numbered) +
    (isUnverified(phase) ? out.paint("yellow", " unverified") : "")
  );
}

function itemLine(
  { rich, paint }: Output,
  { id, status, reason }: Phase | Task,
  text: string,
  style?: Style,
): string {
  const sign = SIGNS[status];
  const remark =
    status === "blocked" || status === "skipped"
      ? paint(sign.style, ` (${status}${reason ? `: ${reason}` : ""})`)
      : "";
  return `${paint(sign.style, rich ? sign.rich : sign.plain)} ${id} ${paint(style, text)}${remark}`;
}
