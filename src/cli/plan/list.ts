import type { Listed } from "../../actions/list.ts";
import type { ResultOf } from "../../actions/run.ts";
import { shorten } from "../../shorten.ts";
import type { Output } from "../output.ts";

const GOAL_BYTES = 120;
/** Other tools never clear their finished plans away. */
const MOST_OLD_SHOWN = 10;

export function listLines(out: Output, { plans, archivedLeftOut }: ResultOf<"list">, all = false): string[] {
  const isOld = ({ format, finished, active }: Listed) => format !== "plankeep" && finished && !active;
  const old = plans.filter(isOld).length;
  const shown = all || old <= MOST_OLD_SHOWN ? plans : plans.filter((plan) => !isOld(plan));
  const width = Math.max(0, ...shown.map(({ id }) => id.length));
  const leftOut = [
    shown.length < plans.length && `${old} finished in other tools' folders`,
    archivedLeftOut > 0 && `${archivedLeftOut} archived`,
  ].filter(Boolean);
  return [
    ...shown.map((plan) => planLine(out, plan, width)),
    ...(plans.length === 0 ? ['There is no plan. Start one with `plankeep new "<goal>"`.'] : []),
    ...(leftOut.length > 0 ? [`${leftOut.join(" and ")}; --all shows them.`] : []),
  ];
}

function planLine({ paint, bar }: Output, plan: Listed, width: number): string {
  const { id, goal, active, closed, skipped, phases, error } = plan;
  const flags = [
    ...(["draft", "finished"] as const).filter((flag) => plan[flag]),
    ...(plan.held > 0 ? [`${plan.held} held`] : []),
    ...(skipped > 0 ? [`${skipped} skipped`] : []),
    ...(error ? [`unreadable: ${error}`] : []),
  ];
  const name = `${active ? "*" : " "} ${paint(active ? "bold" : undefined, id.padEnd(width))}`;
  const progress = bar(closed, phases, 10) + `${closed - skipped}/${phases}`.padStart(5);
  const remarks = flags.length > 0 ? paint("yellow", ` (${flags.join(", ")})`) : "";
  return `${name} ${progress}  ${paint(undefined, shorten(goal, GOAL_BYTES))}${remarks}`;
}
