import { closedPhases } from "../../actions/report.ts";
import type { PlanStatus } from "../../actions/status.ts";
import {
  describeResult,
  isOpen,
  isUnverified,
  type Phase,
  type Status,
  type Task,
} from "../../plan/model.ts";
import type { Output, Style } from "../output.ts";

const SIGNS: Record<Status, { plain: string; rich: string; style?: Style }> = {
  pending: { plain: "[ ]", rich: "○" },
  in_progress: { plain: "[>]", rich: "▶", style: "cyan" },
  complete: { plain: "[x]", rich: "✓", style: "green" },
  blocked: { plain: "[!]", rich: "■", style: "red" },
  skipped: { plain: "[-]", rich: "–", style: "dim" },
};
const LISTED_IDS = 30;

export function statusLines(out: Output, plan: PlanStatus, all = false): string[] {
  const { path, gate, heldIds: held } = plan;
  const { paint } = out;
  const current = plan.phases[(plan.current ?? 0) - 1];
  const closed = closedPhases(plan);
  const facts = [
    plan.phases.length > 0 ? `${closed}/${plan.phases.length} phases` : "no phases",
    gate && "gate on",
    path,
  ];
  const lines = [
    ...(plan.goal ? [paint("bold", plan.goal)] : []),
    out.bar(closed, plan.phases.length) + paint("dim", facts.filter(Boolean).join(" · ")),
  ];
  if (plan.draft) lines.push(paint("yellow", "Draft: the user has not agreed to it yet."));
  if (plan.whyHeld) lines.push(paint("yellow", plan.whyHeld));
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
