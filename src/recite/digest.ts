import { handleOf } from "../plan/files/choose.ts";
import { type Place, ROOT_ID } from "../plan/files/project.ts";
import {
  currentPhase,
  isOpen,
  isUnverified,
  itemsOf,
  type Phase,
  type Plan,
  type Task,
} from "../plan/model.ts";
import { admit, clip, joined, position, say, type Vouched } from "../trust/door.ts";
import type { Role, SealView } from "../trust/view.ts";

export const MAX_DIGEST_BYTES = 1000;

/** Each part has a size of its own, so that no long part can crowd out the others. */
const BYTES = { name: 80, goal: 200, phase: 80, task: 90, reason: 70, check: 120, open: 190, blocked: 110 };

export interface DigestOptions {
  /** The project has other plans, so commands may need `--plan`. */
  readonly amongOthers?: boolean;
  /** File edits since the plan or its log last changed. */
  readonly unloggedEdits?: number;
  /** How to run plankeep. Given once per context, it adds a line on where to learn more. */
  readonly command?: Vouched;
}

/** The plan in a few lines. It states facts and gives no orders, so that an unrelated request stays unrelated. */
export function digest(place: Place, plan: Plan, view: SealView, options: DigestOptions = {}): Vouched {
  const { amongOthers = false, unloggedEdits = 0, command } = options;
  const body = say`${heading(place, view, amongOthers)}\n${
    joined([
      plan.status === "draft" && say`It is a draft: the user has not agreed to it yet.`,
      plan.goal !== "" && say`Goal: ${field(view, "goal", plan.goal)}`,
      ...nextLines(plan, view),
    ]) ?? say``
  }`;
  // The counts and the pointer come last and matter most, so any cut falls on the lines above them.
  const footer = joined([counts(plan, view, unloggedEdits), command && pointer(command, view)]);
  if (!footer) return clip(body, MAX_DIGEST_BYTES);
  const room = MAX_DIGEST_BYTES - Buffer.byteLength(footer) - 1;
  return say`${clip(body, room)}\n${footer}`;
}

/** What a command prints after an update, and what the gate says is left. */
export function whatIsNext(plan: Plan, view: SealView): Vouched {
  return joined([...nextLines(plan, view), counts(plan, view, 0)]) ?? say`The plan has no phases.`;
}

/** A piece of the plan's text, or the word that stands in for it while it is held. */
export function field(view: SealView, role: Role, text: string): Vouched {
  return admit(view, role, text, BYTES[role]) ?? say`[held]`;
}

function heading(place: Place, view: SealView, amongOthers: boolean): Vouched {
  if (place.id === ROOT_ID)
    return say`Plan on file: task_plan.md${amongOthers ? say` (--plan root)` : say``}`;
  const name = admit(view, "name", place.id, BYTES.name);
  const isTypable = name === place.id && /^[\p{L}\p{N}_][\p{L}\p{N}_./-]*$/u.test(name);
  const path = say`.planning/${name ?? say`[held]`}/task_plan.md`;
  if (!isTypable) return say`Plan on file: ${path} (--plan @${handleOf(place)})`;
  return amongOthers ? say`Plan on file: ${path} (--plan ${name})` : say`Plan on file: ${path}`;
}

function nextLines(plan: Plan, view: SealView): (Vouched | undefined)[] {
  const phase = currentPhase(plan);
  if (!phase) return [];
  const title = field(view, "phase", phase.title);
  const open = phase.tasks.filter((task) => isOpen(task) && task.status !== "blocked");
  const blocked = itemsOf(plan).filter(isBlocked);
  const openList = listed(
    open,
    BYTES.open,
    (task) => say`${position(task.id)} ${field(view, "task", task.text)}`,
  );
  const blockedList = listed(blocked, BYTES.blocked, (item) => blocker(item, view));
  return [
    say`Phase ${position(phase.id)} of ${plan.phases.length} (${phase.status}${ownNumber(phase)}): ${title}`,
    openList && say`Open: ${openList}`,
    phase.checks[0] && say`Check: ${field(view, "check", phase.checks[0].command)}`,
    blockedList && say`Blocked: ${blockedList}`,
  ];
}

/** Commands take positions, so the model must know when the file counts differently. */
function ownNumber({ number = "" }: Phase): Vouched {
  return /^\d{1,4}(\.\d{1,4})?$/.test(number) ? say`, numbered ${position(number)} in the file` : say``;
}

function isBlocked({ status }: Phase | Task): boolean {
  return status === "blocked";
}

function blocker(item: Phase | Task, view: SealView): Vouched {
  const id = position(item.id);
  if (item.reason) return say`${id} (${field(view, "reason", item.reason)})`;
  return say`${id} ${"text" in item ? field(view, "task", item.text) : field(view, "phase", item.title)}`;
}

/** As many items as fit, and always the first. */
function listed<T>(items: readonly T[], maxBytes: number, show: (item: T) => Vouched): Vouched | undefined {
  const shown: Vouched[] = [];
  let bytes = 0;
  for (const item of items) {
    const text = show(item);
    bytes += Buffer.byteLength(text);
    if (bytes > maxBytes && shown.length > 0) break;
    shown.push(text);
  }
  return joined([...shown, shown.length < items.length && say`${items.length - shown.length} more`], "; ");
}

function counts({ phases }: Plan, view: SealView, unloggedEdits: number): Vouched | undefined {
  const tasks = phases.flatMap((phase) => phase.tasks);
  const closed = (items: readonly (Phase | Task)[]) => items.filter((item) => !isOpen(item)).length;
  const unverified = phases.filter(isUnverified).length;
  return joined(
    [
      phases.length > 0 && say`Done: ${closed(phases)}/${phases.length} phases`,
      tasks.length > 0 && say`${closed(tasks)}/${tasks.length} tasks`,
      unverified > 0 && say`${unverified} unverified`,
      view.held.length > 0 && say`${view.held.length} held`,
      unloggedEdits > 0 && say`file edits not logged yet: ${unloggedEdits}`,
    ],
    "; ",
  );
}

function pointer(command: Vouched, view: SealView): Vouched {
  return view.held.length > 0
    ? say`\`${command} resume\` shows held text, as data, with decisions, errors and findings.`
    : say`\`${command} resume\` shows decisions, errors and findings.`;
}
