import { plainReading } from "../calls/reading.ts";
import { bestEffort, errorCode } from "../error.ts";
import type { Machine } from "../machine.ts";
import { findProject } from "../plan/files/project.ts";
import { hookFailed } from "../recite/reminders.ts";
import { claimRecord, conversationFile } from "../state/store.ts";
import { reviewAll } from "../trust/review.ts";
import { type Contact, forgetStanding, noteContact } from "../trust/standing.ts";
import type { HookEvent, HookReply } from "./event.ts";
import { extentOf } from "./transcript.ts";
import { keepWatch } from "./watch.ts";

/**
 * After an error the tool runs, nothing is recited, the conversation stops being clean, and the user is told
 * once. Whatever failed may fail again here, so each step stands alone.
 */
export async function recover(machine: Machine, event: HookEvent, error: unknown): Promise<HookReply> {
  const contact: Contact = { cause: { kind: "error" }, since: machine.now() };
  // On a full disk a record can still be removed, and no record means not clean.
  if (!bestEffort(() => noteContact(machine, event.conversation, contact))) {
    bestEffort(() => forgetStanding(machine, event.conversation));
  }
  const root = bestEffort(() => findProject(event.cwd, machine.env));
  if (root !== undefined) {
    const reading = event.kind === "before-tool" ? plainReading(event.call) : undefined;
    await keepWatch({ machine, event, root, reading }).catch(() => {
      // With no shift on record, only a seal file beside each changed plan can warn other conversations.
      const since = event.beganAt ?? bestEffort(() => extentOf(event.transcript)?.bornAt) ?? contact.since;
      return reviewAll(machine, root, { ...contact, since }).catch(() => undefined);
    });
  }

  const notice = hookFailed(errorCode(error));
  if (event.kind === "approve") return { answer: notice };
  if (!event.reaches.user) return {};
  const isFirst = bestEffort(() => claimRecord(conversationFile(machine, event.conversation, "failed"), {}));
  // Where nothing can be remembered, once a prompt is the nearest thing to once.
  return (isFirst ?? event.kind === "prompt") ? { notice } : {};
}
