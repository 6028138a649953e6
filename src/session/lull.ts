/**
 * Most calls only look, and most get no reply. A resident process lets such a call run at once, and judges it meanwhile.
 * The call can write nothing, and the conversation's next event waits its turn, so the seal loses nothing by it.
 */
import { onlyLooks } from "../calls/looking.ts";
import { stampOf, statsOf } from "../state/disk.ts";
import type { HookEvent } from "./event.ts";
import type { Facts } from "./facts.ts";
import type { State } from "./state.ts";
import { step } from "./step.ts";

/** Tells whether the next event can be answered before it is judged. */
export type Lull = (next: HookEvent) => boolean;

/** There is a lull after a call if another like it would be told nothing. A change to the plan ends it, and other news waits one call. */
export function lullAfter(state: State, event: HookEvent, facts: Facts): Lull | undefined {
  const { call, plan } = facts;
  if (!call || call.updates.length > 0 || call.move || plan?.owesMarks) return undefined;
  const again = { ...event, reaches: { model: true, user: !event.agent } };
  const { recitation, reminders, notices } = step(state, again, facts);
  if (recitation || reminders.length + notices.length > 0) return undefined;
  return (next) =>
    next.kind === "before-tool" &&
    next.conversation === event.conversation &&
    next.agent === event.agent &&
    onlyLooks(next.call) &&
    (!plan || stampOf(statsOf(plan.place.file)) === plan.stamps.plan);
}
