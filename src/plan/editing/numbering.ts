/** The labels of new phases and tasks: worded like the file's own, with a number that was never used. */
import { spanEnd } from "../../markdown/blocks.ts";
import { hasWholeId, NUMERALS, styleOf } from "../reading/ids.ts";
import type { Item } from "../reading/item.ts";
import { isKnown, type Label } from "../reading/title.ts";

/** Gives the numbers that follow the highest one among the ids with this prefix. */
export function counter(takenIds: readonly string[], prefix: string): () => number {
  let last = 0;
  for (const id of takenIds) {
    if (id.startsWith(prefix)) last = Math.max(last, Number(/^\d+/.exec(id.slice(prefix.length))?.[0] ?? 0));
  }
  return () => ++last;
}

export interface NewLine {
  /** The bullet, with its indentation. */
  readonly opening: string;
  readonly label: string;
}

/** Gives each new task its bullet and its label. It gets an id unless its neighbours go by position. */
export function taskOpenings(
  phase: Pick<Item, "id" | "hasOwnId" | "tasks">,
  phases: readonly Item[],
  takenIds: readonly string[],
  opening: string,
): () => NewLine {
  const others = phases.flatMap(({ tasks }) => tasks);
  const own =
    phase.tasks.findLast(({ hasOwnId }) => hasOwnId) ??
    others.findLast((task) => (phase.tasks.length > 0 ? hasWholeId(task) : task.hasOwnId));
  const label = own?.label;
  const isCoded = label && (styleOf(label) === "coded" || own.id.startsWith("T"));
  const next = counter(takenIds, isCoded ? own.id.replace(/\d.*/, "") : `${phase.id}.`);
  const takesDots = /^(?:\d[\d.]*[a-z]?|[A-Z])$/.test(phase.id);
  return () => {
    const count = next();
    const numbered = opening.replace(/\d+/, `${count}`);
    if (!label)
      return {
        opening: numbered,
        label: others.length === 0 && phase.hasOwnId && takesDots ? `${phase.id}.${count} ` : "",
      };
    const number =
      styleOf(label) === "dotted"
        ? `${phase.id}.${count}`
        : `${count}`.padStart(/^0\d*/.exec(label.number.text)?.[0].length ?? 0, "0");
    return {
      opening: numbered,
      label: takesDots || styleOf(label) !== "dotted" ? labelLike(label, number) : "",
    };
  };
}

/** The id and label of a phase that follows `last`. */
export function nextPhase({ id, label }: Item, takenIds: readonly string[]): { id: string; label: string } {
  const letters = takenIds.filter((taken) => /^[A-Y]$/.test(taken)).sort();
  const prefix = id.replace(/[^.]*$/, "");
  const next = letters.includes(id)
    ? String.fromCharCode((letters.at(-1) as string).charCodeAt(0) + 1)
    : prefix +
      counter(
        takenIds.filter((taken) => !taken.includes(".", prefix.length)),
        prefix,
      )();
  if (!label || !isKnown(label)) return { id: next, label: "" };
  const numerals = NUMERALS.find((each) => each.includes(label.number.text));
  return { id: next, label: labelLike(label, numerals?.[Number(next) - 1] ?? next) };
}

function labelLike({ span, number, series }: Label, next: string): string {
  const whole = span.text.slice(0, number.at - span.at) + next + span.text.slice(spanEnd(number) - span.at);
  // Bold that runs on past the label would be left open.
  const text = whole.split("**").length % 2 ? whole : whole.replace("**", "");
  return /[\s：｜、]$/.test(text) ? text.replace(/ +$/, " ") : `${text}${series === "" ? "" : ":"} `;
}
