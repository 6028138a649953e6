import { NOTE_KINDS, type Note, type NoteKind, type Phase, type Plan, type Task } from "../model.ts";
import type { Item } from "../reading/item.ts";
import type { NoteItem } from "../reading/notes.ts";
import type { Outline } from "../reading/outline.ts";

export type Located =
  | { readonly kind: "phase" | "task"; readonly item: Item; readonly phaseAt: number }
  | { readonly kind: NoteKind; readonly item: NoteItem; readonly phaseAt?: undefined };

/** Where in its file one of a plan's own phases, tasks or notes stands. */
export function locate(plan: Plan, outline: Outline, entry: Phase | Task | Note): Located {
  for (const [phaseAt, phase] of plan.phases.entries()) {
    const item = outline.phases[phaseAt] as Item;
    const task = item.tasks[phase.tasks.indexOf(entry as Task)];
    if (task || phase === entry) return { kind: task ? "task" : "phase", item: task ?? item, phaseAt };
  }
  const kind = NOTE_KINDS.find((each) => plan[each].includes(entry as Note)) as NoteKind;
  return { kind, item: outline.notes[kind].items[plan[kind].indexOf(entry as Note)] as NoteItem };
}
