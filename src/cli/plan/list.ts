import type { ResultOf } from "../../actions/run.ts";
import { shorten } from "../../shorten.ts";
import type { Output } from "../output.ts";

const GOAL_BYTES = 120;

export function listLines({ paint, bar }: Output, { plans, archivedLeftOut }: ResultOf<"list">): string[] {
  const width = Math.max(0, ...plans.map(({ id }) => id.length));
  const lines = plans.map(({ id, goal, active, closed, phases, error, ...plan }) => {
    const flags = [
      ...(["draft", "finished", "sealed"] as const).filter((flag) => plan[flag]),
      ...(error ? [`unreadable: ${error}`] : []),
    ];
    const name = `${active ? "*" : " "} ${paint(active ? "bold" : undefined, id.padEnd(width))}`;
    const progress = bar(closed, phases, 10) + `${closed}/${phases}`.padStart(5);
    const remarks = flags.length > 0 ? paint("yellow", ` (${flags.join(", ")})`) : "";
    return `${name} ${progress}  ${paint(undefined, shorten(goal, GOAL_BYTES))}${remarks}`;
  });
  if (lines.length === 0) lines.push('There is no plan. Start one with `plankeep new "<goal>"`.');
  if (archivedLeftOut > 0) lines.push(`${archivedLeftOut} archived; --all shows them.`);
  return lines;
}
