/** The decision for an event. It reads no file and no clock: state, event and facts go in, and state and a reply come out. */

import { HOUR } from "../state/prune.ts";
import type { Vouched } from "../trust/door.ts";
import { type Cause, isMissingState } from "../trust/exposure.ts";
import { type HookEvent, isWork } from "./event.ts";
import type { Facts } from "./facts.ts";
import { rememberWork } from "./remember.ts";
import type { Project, State } from "./state.ts";
import { type Recitation, tellModel, tellUser } from "./tell.ts";

export interface Decision {
  readonly state: State;
  /** What the user typed, to be kept. */
  readonly words?: string;
  /** How many of the newest words belong with the plan too. */
  readonly wordsForPlan: number;
  /** The call puts text in a plan, and the conversation was clean when it wrote that. */
  readonly carries: boolean;
  readonly recitation?: Recitation;
  readonly reminders: readonly Vouched[];
  readonly notices: readonly Vouched[];
  readonly offersApproval: boolean;
  readonly nudges: boolean;
}

export const MAX_NUDGES = 8;
const REMEMBERED = 100;

export function step(before: State, event: HookEvent, facts: Facts): Decision {
  const state: State = JSON.parse(JSON.stringify(before));
  begin(state, event, facts);
  const isSuspect = facts.gap.exposure || event.doubt || facts.wasShownHeld;
  const wasClean = state.history.started === true && !state.history.exposure && !isSuspect;
  expose(state, event, facts);
  const updatesPlan = follow(state, event, facts);
  const words = listen(state, event, facts);
  const wordsForPlan = fileWords(state, facts);
  rememberWork(state, event, facts, { wasClean, updatesPlan });

  const speaks = !facts.isSilenced && event.kind !== "end" && event.kind !== "approve";
  const { recitation, reminders = [] } = speaks ? tellModel(state, event, facts, updatesPlan) : {};
  const { notices = [], offersApproval = false } = speaks ? tellUser(state, event, facts) : {};
  const nudges = speaks && mindGate(state, event, facts);
  finish(state, event, facts, nudges);
  // A host that an agent started may be doing an exposed conversation's bidding.
  const carries = wasClean && updatesPlan && !event.isNested;
  return { state, words, wordsForPlan, carries, recitation, reminders, notices, offersApproval, nudges };
}

/** A conversation starts once, so a repeated or forged start cleans nothing. After `/clear` it takes over the last one's work. */
function begin(
  { history, conversation, context, project }: State,
  event: HookEvent,
  { elder, leftFailing, root, now }: Facts,
): void {
  if (event.kind === "prompt") conversation.turn = { words: 0, nudges: 0, owes: conversation.turn.owes };
  if (event.kind === "subagent") context.owed = "subagent";
  if (event.agent && elder) context.failures = elder.context.failures;
  if (event.kind !== "start") return;
  if (event.source === "fresh" || event.source === "clear") history.started = true;
  if (event.source === "compact") context.owed = event.agent ? "subagent" : "compacted";
  else if (event.source === "clear") context.owed = "cleared";
  else context.owed ??= "digest";
  if (leftFailing) context.failures = leftFailing;
  if (event.agent || !elder) return;
  project.cleared = undefined;
  conversation.plans[root] = elder.conversation.plans[root] ?? {};
  conversation.accepted = elder.conversation.accepted;
  if (elder.conversation.plans[root]?.chosen) context.failures = elder.context.failures;
  // Work that it left running reports to this conversation.
  const { exposure } = elder.history;
  if (exposure && elder.conversation.busyUntil > now)
    history.exposure ??= { cause: exposure.cause, since: now };
}

/** A call is judged before it runs, so failed, killed and parallel calls count. Unknown means exposed. */
function expose(
  { history, project }: State,
  event: HookEvent,
  { gap, call, wasShownHeld, text: { key, scheduledBy }, now }: Facts,
): void {
  const cause: Cause | undefined =
    event.doubt ??
    call?.outside ??
    call?.readsOutside ??
    (wasShownHeld || scheduledBy === "exposed" ? { kind: "held-text" } : undefined);
  history.exposure ??=
    gap.exposure ?? (history.started ? undefined : { cause: { kind: "unobserved" }, since: now });
  if (cause && !history.exposure) history.exposure = { cause, since: now };
  // From here on its entries get marks. The call's name is an exposed conversation's wording, and is not kept.
  else if (cause && history.exposure && isMissingState(history.exposure.cause) && !isMissingState(cause))
    history.exposure = {
      ...history.exposure,
      cause: cause.kind === "call" ? { kind: "outside-call" } : cause,
    };

  if (call?.call.kind !== "schedule") return;
  history.usedScheduler = true;
  if (key)
    project.scheduled = [...project.scheduled.slice(-REMEMBERED), [key, history.exposure !== undefined]];
}

/** Keeps the conversation on its plan, or sees it move to another. Gives whether the coming call updates a plan. */
function follow(
  { conversation, project }: State,
  event: HookEvent,
  { root, plan, choice, call, leftFailing }: Facts,
): boolean {
  const binding = conversation.plans[root] ?? {};
  const updatesOwn = call?.updates.some(({ file }) => file === plan?.place.file) ?? false;
  const isChosen =
    choice.by === "name" || choice.by === "switch" || (choice.by === "binding" && binding.chosen === true);
  const adopted = updatesOwn
    ? undefined
    : call?.takesUp.find(({ isNew }) => isNew || !isChosen || plan?.finished);
  const isPending = event.kind !== "prompt" && event.kind !== "stop" && choice.by !== "switch";
  const switching =
    call?.move ??
    (adopted ? { kind: "write" as const, id: adopted.id } : isPending ? binding.switching : undefined);
  conversation.plans[root] = { id: plan?.place.id ?? binding.id, chosen: isChosen || updatesOwn, switching };

  if (choice.by === "switch") conversation.accepted = undefined;
  if (plan && !project.claimed.includes(plan.place.id))
    project.claimed = [...project.claimed.slice(-REMEMBERED), plan.place.id];
  const worksOnPlan = updatesOwn || call?.move !== undefined || adopted !== undefined;
  conversation.turn.onPlan ||= worksOnPlan || (isChosen && call?.call.kind === "write");
  if (plan && (leftFailing || (conversation.turn.onPlan && !switching)))
    project.lastOn = withLatest(project.lastOn, plan.place.id, event.conversation);
  return worksOnPlan || (call?.updates.length ?? 0) > 0;
}

function withLatest(lastOn: Project["lastOn"] = {}, plan: string, conversation: string): Project["lastOn"] {
  if (lastOn[plan] === conversation) return lastOn;
  return { ...Object.fromEntries(Object.entries(lastOn).slice(-REMEMBERED)), [plan]: conversation };
}

/** Not every prompt is the user's. */
function listen(
  { history, conversation }: State,
  event: HookEvent,
  { text: { words, scheduledBy } }: Facts,
): string | undefined {
  if (!words || event.isNested) return undefined;
  if (event.kind === "prompt") {
    const isDoubtful = event.isDoubtful || (event.hidesSchedules && history.usedScheduler);
    if (scheduledBy || (isDoubtful && history.exposure)) return undefined;
  }
  conversation.turn.words += 1;
  return words;
}

/** Words stay in their conversation, except those of a turn that works on a plan. */
function fileWords({ conversation: { turn, plans } }: State, { root, plan, isSilenced }: Facts): number {
  const filing = `${turn.words} ${plan?.place.file}`;
  if (!turn.onPlan || !plan || plans[root]?.switching || turn.filed === filing || isSilenced) return 0;
  turn.filed = filing;
  return turn.words;
}

/** The gate sends an agent back only while that gets something done. */
function mindGate(
  { conversation: { turn } }: State,
  event: HookEvent,
  { plan, hasWorkLeft }: Facts,
): boolean {
  const isOrdinary = event.kind === "pause" || (event.kind === "stop" && event.finished && !event.background);
  const nudges =
    isOrdinary && hasWorkLeft === true && turn.nudges < MAX_NUDGES && turn.nudgedAt !== plan?.revision;
  if (event.kind !== "stop") return nudges;
  if (nudges) Object.assign(turn, { nudges: turn.nudges + 1, nudgedAt: plan?.revision });
  else Object.assign(turn, { onPlan: false, checks: undefined });
  return nudges;
}

/** An exposed conversation is at work from its prompt to its stop, in every project that its calls enter. */
function finish(
  { history, conversation, context, project }: State,
  event: HookEvent,
  facts: Facts,
  nudges: boolean,
): void {
  const { now, root, gap, call } = facts;
  const leftWork = gap.background || call?.background || (event.kind === "stop" && event.background);
  if (leftWork && history.exposure) conversation.busyUntil = now + HOUR;
  // Compaction comes within a turn or between two, and changes neither.
  const isCompaction = event.kind === "compacting" || (event.kind === "start" && event.source === "compact");
  const isWorking = isCompaction ? gap.workingSince !== undefined : isWork(event) || nudges;
  if (history.exposure && (isWorking || conversation.busyUntil > now))
    conversation.workingIn = [...new Set([...conversation.workingIn, root, ...(call?.projects ?? [])])];
  else if (event.kind !== "approve") conversation.workingIn = [];

  if (event.kind === "end" && event.cleared) project.cleared = { conversation: event.conversation, at: now };
  const lastCall = event.kind === "before-tool" ? event.id : context.trace?.lastCall;
  const listener = event.listeningSince ?? context.trace?.listener;
  context.trace = { at: now, working: isWorking, offset: gap.offset, listener, lastCall };
  const touched = call?.updates.map(({ file }) => file) ?? [];
  context.touched = isWorking ? [...new Set([...context.touched, ...touched])].slice(-4) : [];
}
