import { tally } from "../../actions/report.ts";
import type { PlanStatus } from "../../actions/status.ts";
import { describeDoubt, isOpen, type Status, type Task } from "../../plan/model.ts";
import type { Output, Style } from "../output.ts";

type Phase = PlanStatus["phases"][number];

/** A plain sign may be copied into a plan, where `[-]` would mean in progress. */
const SIGNS: Record<Status, { plain: string; rich: string; style?: Style }> = {
  pending: { plain: "[ ]", rich: "○" },
  in_progress: { plain: "[>]", rich: "▶", style: "cyan" },
  complete: { plain: "[x]", rich: "✓", style: "green" },
  blocked: { plain: "[!]", rich: "■", style: "red" },
  skipped: { plain: "---", rich: "–", style: "dim" },
};
const LISTED = 30;

export function statusLines(out: Output, plan: PlanStatus, all = false): string[] {
  const { paint } = out;
  const { done, skipped, total } = tally(plan.phases);
  const facts = [
    total > 0 ? `${done}/${total} phases` : "no phases",
    skipped > 0 && `${skipped} skipped`,
    plan.gate && "gate on",
    plan.path,
  ];
  return [
    ...(plan.goal ? [paint("bold", plan.goal)] : []),
    out.bar(done + skipped, total) + paint("dim", facts.filter(Boolean).join(" · ")),
    ...warnings(plan).map((warning) => paint("yellow", warning)),
    ...plan.rules.map(({ id, text }) => paint(undefined, `Rule ${id}: ${text}`)),
    ...(total > 0 ? [""] : []),
    ...plan.phases.map((phase, index) => phaseText(out, phase, index + 1 === plan.current, all)),
  ];
}

function warnings({ draft, doubts, whyHeld, heldIds }: PlanStatus): string[] {
  return [
    draft && "Draft: the user has not agreed to it yet.",
    doubts.length > 0 && `In doubt: ${listed(doubts.map(describeDoubt), "; ")}.`,
    whyHeld,
    heldIds.length > 0 &&
      `Held: ${listed(heldIds, ", ")}. A person can release it with \`plankeep approve\`.`,
  ].filter((warning) => typeof warning === "string");
}

function listed(things: readonly string[], separator: string): string {
  return (
    things.slice(0, LISTED).join(separator) +
    (things.length > LISTED ? ` and ${things.length - LISTED} more` : "")
  );
}

function phaseText(out: Output, phase: Phase, isCurrent: boolean, all: boolean): string {
  const isExpanded = all || isCurrent;
  const { done, skipped, total } = tally(phase.tasks);
  const count = total > 0 ? ` ${done}/${total}${skipped > 0 ? `, ${skipped} skipped` : ""}` : "";
  const title = itemLine(out, phase, phase.title, isCurrent ? "bold" : undefined);
  let text = title + out.paint("dim", count) + (phase.unverified ? out.paint("yellow", " unverified") : "");
  for (const task of phase.tasks) {
    const standsOut = task.status === "blocked" || (isOpen(task) && phase.status === "complete");
    if (isExpanded || standsOut) text += `\n    ${itemLine(out, task, task.text)}`;
  }
  if (!isExpanded && !phase.unverified) return text;
  for (const { command, verdict, result } of phase.checks) {
    const when = result && (verdict === "passed" || verdict === "failed") ? ` ${result.at}` : "";
    text += `\n${out.paint("dim", `    Check: ${command} (${verdict}${when})`)}`;
  }
  return text;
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
