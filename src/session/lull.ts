/**
 * Most calls only look, and most get no reply. A resident process lets such a call run at once, and judges it meanwhile.
 * The call can write nothing, and the conversation's next event waits its turn, so the seal is no later than it must be.
 */
import type { Looked } from "../trust/relabel.ts";
import { glanceAt, isCurrent } from "../trust/seen.ts";
import type { HookEvent, Source } from "./event.ts";
import type { Facts } from "./facts.ts";
import type { State } from "./state.ts";
import { type Decision, step } from "./step.ts";

/** A context that has just made a call, and would be told nothing at another. */
export interface Lull extends Pick<Source, "conversation" | "agent" | "cwd"> {
  readonly plan?: Looked;
}

export function lullAfter(state: State, event: HookEvent, facts: Facts): Lull | undefined {
  const { call, plan } = facts;
  if (!call || call.updates.length > 0 || call.move || plan?.owesMarks) return undefined;
  const next = step(state, { ...event, reaches: { model: true, user: !event.agent } }, facts);
  const { conversation, agent, cwd } = event;
  return isSilent(next) ? { conversation, agent, cwd, plan } : undefined;
}

/** A change to the plan ends a lull. Any other news is told at the call after. */
export function isInLull({ conversation, agent, cwd, doubt }: HookEvent, lull: Lull | undefined): boolean {
  if (!lull || doubt || lull.conversation !== conversation || lull.agent !== agent || lull.cwd !== cwd)
    return false;
  return !lull.plan || isCurrent(lull.plan, glanceAt(lull.plan.place));
}

function isSilent({ recitation, reminders, notices }: Decision): boolean {
  return !recitation && reminders.length + notices.length === 0;
}
