/** Approval within a host. This text goes to the person alone, and is the only hook output with held text in it. */
import type { Machine } from "../machine.ts";
import type { Place } from "../plan/files/project.ts";
import type { Entry } from "../plan/reading/entries.ts";
import { explainHeld } from "../recite/reminders.ts";
import { type Selection, selectionFor } from "../recite/selection.ts";
import { withoutSecrets } from "../secrets.ts";
import { OFFER_MINUTES, offer, redeem, showEntry } from "../trust/approval.ts";
import { say, type Vouched } from "../trust/door.ts";
import type { HookEvent } from "./event.ts";

/** Hosts cut long hook output, and a person may approve only what they were shown whole. */
const SHOWN_BYTES = { asked: 6000, unasked: 2000 };

/** Answers a person's approve command: without a code it shows the held text, and with one it releases it. */
export function answerApproval(
  machine: Machine,
  event: HookEvent & { kind: "approve" },
  place: Place | undefined,
): string {
  if (!place)
    return "This conversation has no plan. For another plan, run `plankeep approve --plan <id>` in a terminal.";
  const isApproved = event.code !== "" && redeem(machine, event.conversation, place, event.code);
  const outcome =
    event.code === "" ? [] : [isApproved ? "Approved." : "That code is wrong, used or expired."];
  const selection = selectionFor(machine, place);
  if (selection.view.held.length === 0) return [...outcome, "No text is held."].join(" ");
  return [...outcome, withCode(machine, event, selection, selection.view.held, SHOWN_BYTES.asked)].join("\n");
}

/** Where a host keeps a notice from the model and shows that a person typed the answer, approval is one step. */
export function offerApproval(machine: Machine, event: HookEvent, selection: Selection): Vouched {
  if (event.approveCommand && !event.isNested)
    return withCode(machine, event, selection, selection.heldAndLive, SHOWN_BYTES.unasked) as Vouched;
  return say`${explainHeld(selection.view)} To release held text, which is optional, run \`plankeep approve\` in a terminal.`;
}

function withCode(
  machine: Machine,
  event: HookEvent,
  { place, view }: Selection,
  held: readonly Entry[],
  maxBytes: number,
): string {
  let room = maxBytes;
  const shown = held.filter((entry) => {
    const bytes = Buffer.byteLength(showEntry(entry)) + "  \n".length;
    if (bytes > room || withoutSecrets(entry.text) !== entry.text) return false;
    room -= bytes;
    return true;
  });
  if (shown.length === 0)
    return `${explainHeld(view)} It cannot be shown here. Run \`plankeep approve\` in a terminal.`;
  const code = offer(machine, event.conversation, place, shown);
  return [
    explainHeld(view),
    "",
    ...shown.map((entry) => `  ${showEntry(entry)}`),
    "",
    ...(held.length > shown.length ? [`${held.length - shown.length} more will follow.`] : []),
    `Optional: to let hooks repeat this text, type within ${OFFER_MINUTES} minutes: ${event.approveCommand} ${code}`,
  ].join("\n");
}
