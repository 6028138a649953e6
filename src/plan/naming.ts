/** Finds what a name given to a command means. Errors tell only ids, since the text may be held. */
import { PlankeepError } from "../error.ts";
import { oneLine } from "../markdown/inline.ts";
import { itemsOf, type Note, notesOf, type Phase, type Plan, type Task, textOf } from "./model.ts";

type Named = Phase | Task | Note;

/** Such a name is never looked for in the text, where `2.7` might find "Python 2.7". */
const ID_ONLY = /^(?:[trde]-?)?\d[\d.]*(?:[a-z]|\.[a-f][\da-f]{2})?$|^.$/i;
const MOST_IDS = 8;

/** A phase or task, by its id, by a label such as `Task 3`, or by a piece of text that only it has. */
export function itemAt(plan: Plan, name: string): Phase | Task {
  return find(plan, name, []) as Phase | Task;
}

/** The same, or a rule, decision or error. */
export function entryAt(plan: Plan, name: string): Named {
  return find(plan, name, notesOf(plan));
}

function find(plan: Plan, name: string, notes: readonly Note[]): Named {
  const items = itemsOf(plan);
  const hasId = ({ id }: Named) => id === name;
  const exact = items.find(hasId) ?? notes.find(hasId);
  if (exact) return exact;

  const all = [...items, ...notes];
  const wanted = oneLine(name).toLowerCase();
  const [, word, number] = /^(phase|task|step)[ -]?(\d[\d.]*[a-z]?|(?<= )[a-z])$/.exec(wanted) ?? [];
  const withId = (id: string, among: readonly Named[] = all) =>
    among.filter((each) => bare(each.id) === bare(id));
  const withText = (among: readonly Named[], matches: (text: string) => boolean) =>
    ID_ONLY.test(wanted) || wanted === "" ? [] : among.filter((each) => matches(textOf(each).toLowerCase()));
  // In a plain checklist each phase is a task in all but name.
  const leaves = items.filter((item) => !("tasks" in item) || item.tasks.length === 0);
  const searches = [
    () => withId(wanted),
    () => items.filter(({ position }) => position === wanted),
    () => (word === "task" ? withId(`T${number}`) : []),
    () => (number ? withId(number, word === "phase" ? plan.phases : items) : []),
    () => all.filter(({ id }) => /\d[a-z]$/.test(id) && bare(id.slice(0, -1)) === bare(number ?? wanted)),
    () => withText(all, (text) => text === wanted),
    () => withText(leaves, (text) => text.includes(wanted)),
    () => withText(all, (text) => text.includes(wanted)),
  ];
  for (const search of searches) {
    const [found, ...others] = search();
    if (found && others.length === 0) return found;
    if (!found) continue;
    const message = `${JSON.stringify(name)} could mean ${listOf([found, ...others])}.`;
    throw new PlankeepError("ambiguous-id", message, "Give one of those ids.");
  }
  throw unknown(plan, name);
}

function unknown({ phases }: Plan, name: string): PlankeepError {
  const [, phaseId, rest] = /^(\d+)(\.\d+)?$/.exec(name) ?? [];
  const phase = rest ? phases.find(({ id }) => id === phaseId) : undefined;
  const known = phase
    ? `Phase ${phase.id} has ${phase.tasks.length > 0 ? listOf(phase.tasks) : "no tasks"}`
    : `The plan has ${phases.length > 0 ? `phases ${listOf(phases)}` : "no phases"}`;
  const message = phaseId
    ? `There is no ${rest ? "task" : "phase"} ${name}. ${known}.`
    : `Nothing in the plan has the id or the text ${JSON.stringify(name)}.`;
  return new PlankeepError("unknown-id", message, "`plankeep status --all` shows the ids.");
}

/** `t14` is `T014`. */
function bare(id: string): string {
  return id.toLowerCase().replace(/^([a-z]+)-?0*(?=\d)/, "$1");
}

function listOf(things: readonly Named[]): string {
  const ids = things.slice(0, MOST_IDS).map((thing) => ("position" in thing && thing.position) || thing.id);
  return ids.join(", ") + (things.length > MOST_IDS ? ` and ${things.length - MOST_IDS} more` : "");
}
