/** Keeps what a file says of the whole plan in step with its phases. */
import { replace, type Splice } from "../../markdown/splice.ts";
import { currentPhase, hasOpenWork, type Plan } from "../model.ts";
import { statesNothing } from "../reading/item.ts";
import type { Outline } from "../reading/outline.ts";
import { statusWordLike, symbolFor } from "../reading/words.ts";

export function summarySplices(outline: Outline, before: Plan, after: Plan): Splice[] {
  return [...overallSplices(outline, before, after), ...pointerSplices(outline, before, after)];
}

/** Only when the work ends or begins again. */
function overallSplices({ overall, phases }: Outline, before: Plan, after: Plan): Splice[] {
  const isOver = !after.phases.some(hasOpenWork);
  if (!overall || overall.status === "draft" || phases.length === 0) return [];
  if (isOver === !before.phases.some(hasOpenWork) || isOver === (overall.status === "complete")) return [];
  // Phases that say nothing themselves are complete only on its word.
  if (!isOver && phases.some((phase) => statesNothing(phase) && phase.tasks.length === 0)) return [];
  const status = isOver ? "complete" : "in_progress";
  return overall.signs.flatMap((sign) => {
    if (sign.kind === "box") return replace(sign, isOver ? "x" : " ");
    return replace(sign, sign.kind === "symbol" ? symbolFor(status) : statusWordLike(sign.text, status));
  });
}

/** A "Current Phase" line moves on if it only names a phase. One with words of its own is left to its writer. */
function pointerSplices({ pointer, phases }: Outline, before: Plan, after: Plan): Splice[] {
  const current = pointer?.label && currentPhase(after);
  if (!pointer?.label || !current || current.id === currentPhase(before)?.id) return [];
  const { label, words } = phases[after.phases.indexOf(current)] ?? {};
  const isTitled = before.phases.some(({ title }) => title === pointer.text) && pointer.words.text !== "";
  if (!label || !words || pointer.signs.some(({ status }) => status !== "in_progress")) return [];
  if (!isTitled && pointer.words.text !== "") return [];
  return [
    replace(pointer.label.number, label.number.text),
    ...(isTitled ? [replace(pointer.words, words.text)] : []),
  ];
}
