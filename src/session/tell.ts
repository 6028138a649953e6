/** Part of the step: the model and the user are told what they need, when they need it, and no more often. */
import type { Occasion } from "../recite/recollection.ts";
import * as says from "../recite/reminders.ts";
import type { Vouched } from "../trust/door.ts";
import type { HookEvent } from "./event.ts";
import type { Facts } from "./facts.ts";
import type { Conversation, State, Tally } from "./state.ts";

export interface Recitation {
  readonly occasion: Occasion;
  /** It has not been told yet where to learn more. */
  readonly withPointer: boolean;
  /** Until its context is lost, the model knows what it has edited. */
  readonly unloggedEdits: number;
}

const EDITS_BEFORE_REMINDER = 8;
const OUTSIDE_CALLS_BEFORE_REMINDER = 2;
const FAILURES_BEFORE_REMINDER = 3;

export function tellModel(
  { history, conversation, context }: State,
  event: HookEvent,
  { plan: seen, choice, call, config, command, acceptedFile }: Facts,
  updatesPlan: boolean,
): { recitation?: Recitation; reminders?: Vouched[] } {
  const plan = seen?.revision && !seen.finished ? seen : undefined;
  const edition = `${plan?.revision} ${plan?.held}`;
  if (context.expectsOwnEdit && context.knows && context.knows.edition !== edition) {
    context.knows.edition = edition;
    context.expectsOwnEdit = false;
  }
  if (event.kind === "prompt" || event.kind === "stop") context.expectsOwnEdit = false;
  context.expectsOwnEdit ||= updatesPlan;
  if (call?.showsPlan) context.mustRead = false;
  // Text arrives after the call's result, and must not describe the plan as it was before.
  if (!event.reaches.model || updatesPlan) return {};
  if (event.kind === "compacting") return { reminders: [says.FOR_SUMMARISER] };

  const { owed, knows } = context;
  if (owed) context.pointedTo = undefined;
  const pointer = plan?.held ? "held" : (context.pointedTo ?? "plan");
  const isNews =
    knows?.file !== plan?.place.file || knows?.edition !== edition || pointer !== context.pointedTo;
  const isDue = plan ? owed || isNews || context.calls >= config.reciteEvery : owed === "compacted";
  const mustRead = context.mustRead && call?.call.kind === "write";
  const failure = context.failures.find(({ times, told }) => times >= FAILURES_BEFORE_REMINDER && !told);
  const wentOutside = context.outsideCalls.count > 0 || history.exposure?.cause.kind === "hosted-search";
  const { accepted } = conversation;
  const isAccepted = accepted && (!accepted.told || (owed === "cleared" && !isDue));
  const reminders = [
    choice.undecided &&
      context.pointedTo !== "undecided" &&
      says.undecidedPlans(choice.undecided.length, command),
    isAccepted && says.keepAccepted(command, acceptedFile(accepted.conversation)),
    failure && says.failedAgain(failure.times, plan && command),
    mustRead && says.readHeldFirst(command),
    plan && wentOutside && isFirst(conversation, "boundary") && says.SECURITY_BOUNDARY,
    plan && once(context.edits, EDITS_BEFORE_REMINDER) && says.unloggedEdits(context.edits.count, command),
    plan &&
      once(context.outsideCalls, OUTSIDE_CALLS_BEFORE_REMINDER) &&
      says.unsavedFindings(context.outsideCalls.count, command),
  ].filter((text): text is Vouched => Boolean(text));
  if (accepted) accepted.told = true;
  if (failure) failure.told = true;
  if (mustRead) context.mustRead = false;
  context.owed = undefined;
  if (!isDue) {
    if (choice.undecided) context.pointedTo = "undecided";
    return { reminders };
  }

  const recitation = {
    occasion: owed ?? "digest",
    withPointer: pointer !== context.pointedTo,
    unloggedEdits: owed ? context.edits.count : 0,
  };
  if (owed === "compacted") context.mustRead = pointer === "held";
  Object.assign(context, {
    knows: plan && { file: plan.place.file, edition },
    calls: 0,
    pointedTo: choice.undecided ? "undecided" : pointer,
  });
  return { recitation, reminders };
}

export function tellUser(
  { history, conversation }: State,
  event: HookEvent,
  { root, plan, call, config, foundUnmarked }: Facts,
): { notices?: Vouched[]; offersApproval?: boolean } {
  const { turn } = conversation;
  const owes = new Set(turn.owes);
  if (foundUnmarked && turn.mayHaveCommitted) owes.add("committed-unmarked");
  if (call) turn.mayHaveCommitted = call.commits && history.exposure !== undefined;
  if (plan?.revision) {
    const { file, keys = [] } = turn.checks ?? {};
    if (turn.onPlan && file === plan.place.file && keys.some((key) => !plan.checks.includes(key)))
      owes.add("check-changed");
    turn.checks = { file: plan.place.file, keys: plan.checks };
  }
  turn.owes = event.reaches.user || owes.size === 0 ? undefined : [...owes];
  if (!event.reaches.user) return {};

  const notices = [...owes].map((owed) =>
    owed === "check-changed" ? says.CHECK_CHANGED : says.COMMITTED_UNMARKED,
  );
  if (config.problem !== undefined && isFirst(conversation, "config")) notices.push(says.BAD_CONFIG);
  // At a stop the batch is whole, and the person is there to read it. A bystander is spared it.
  const isInvolved = history.exposure !== undefined || conversation.plans[root]?.chosen === true;
  const hasBatch = event.kind === "stop" && isInvolved && !plan?.finished && plan?.recitableHeld === true;
  return { notices, offersApproval: hasBatch && isFirst(conversation, "held") };
}

function isFirst({ told }: Conversation, topic: Conversation["told"][number]): boolean {
  return !told.includes(topic) && told.push(topic) > 0;
}

function once(tally: Tally, threshold: number): boolean {
  if (tally.reminded || tally.count < threshold) return false;
  tally.reminded = true;
  return true;
}
