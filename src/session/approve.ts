import { OFFER_MINUTES, offer, redeem, showField } from "../trust/approval.ts";
import type { Field } from "../trust/fields.ts";
import { readSettled } from "../trust/settle.ts";
import type { Attended } from "./attend.ts";
import type { Scene } from "./watch.ts";

/** Hosts cut long hook output, and a person may approve only what they were shown whole. */
const MAX_SHOWN_BYTES = 6000;

/** Answers a person's approve command: without a code it shows the held text, and with one it releases it. */
export function answerApproval({ machine, event }: Scene, plan: Attended | undefined, code: string): string {
  if (!plan)
    return "This conversation has no plan. For another plan, run `plankeep approve --plan <id>` in a terminal.";
  const { conversation, approveCommand } = event;
  const wasReleased = code !== "" && redeem(machine, conversation, plan.place, code);
  const view = readSettled(machine, plan.place)?.view;
  if (!view) return "The plan is being written just now. Please try again.";

  const outcome = code === "" ? [] : [wasReleased ? "Approved." : "That code is wrong, used or expired."];
  if (view.held.length === 0) return [...outcome, "No text is held."].join(" ");
  const shown = firstBatch(view.held);
  if (shown.length === 0)
    return "The held text is too long to show here. Run `plankeep approve` in a terminal.";
  const next = offer(machine, conversation, plan.place, shown);
  const rest = view.held.length - shown.length;
  return [
    ...outcome,
    `This text is held, because it was written after ${view.cause}:`,
    "",
    ...shown.map((field) => `  ${showField(field)}`),
    "",
    ...(rest > 0 ? [`${rest} more will follow.`] : []),
    `To let hooks repeat it to the agent, type this within ${OFFER_MINUTES} minutes: ${approveCommand} ${next}`,
  ].join("\n");
}

function firstBatch(held: readonly Field[]): Field[] {
  let room = MAX_SHOWN_BYTES;
  return held.filter((field) => {
    const bytes = Buffer.byteLength(showField(field)) + "  \n".length;
    if (bytes > room) return false;
    room -= bytes;
    return true;
  });
}
