import { plainReading, readCall } from "../calls/reading.ts";
import { bestEffort, errorCode } from "../error.ts";
import type { Machine } from "../machine.ts";
import { findProject, livePlaces } from "../plan/files/project.ts";
import { hookFailed } from "../recite/reminders.ts";
import { HOUR } from "../state/prune.ts";
import { claimRecord, conversationFile, recordFile, removeRecord } from "../state/records.ts";
import { DEFAULT_CONFIG } from "../state/settings.ts";
import { endWork, recordWork, workOf } from "../trust/at-work.ts";
import { addToHistory, type Exposure, readHistory } from "../trust/exposure.ts";
import { lookAtAll } from "../trust/look.ts";
import { type HookEvent, type HookReply, isWork } from "./event.ts";
import { placesUpdated } from "./reach.ts";

/**
 * After an error the tool runs, nothing is recited, the conversation is exposed, and the user is told once.
 * Whatever failed may fail again here, so each step stands alone.
 */
export async function recover(machine: Machine, event: HookEvent, error: unknown): Promise<HookReply> {
  const { conversation } = event;
  const known = bestEffort(() => readHistory(machine, conversation).exposure);
  const exposure: Exposure = known ?? { cause: { kind: "error" }, since: machine.now() };
  try {
    if (!known) addToHistory(machine, conversation, { exposure });
  } catch {
    // On a full disk a record can still be removed, and no record means exposed.
    bestEffort(() => removeRecord(recordFile(machine, "exposure", conversation)));
  }
  const root = bestEffort(() => findProject(event.cwd, machine.env));
  if (root !== undefined)
    await keepWatch(machine, event, root, exposure).catch(() => warnOthers(event, root).catch(() => {}));

  const notice = hookFailed(errorCode(error));
  if (event.kind === "approve") return { answer: notice };
  if (!event.reaches.user) return {};
  const isFirst = bestEffort(() => claimRecord(conversationFile(machine, conversation, "failed"), {}));
  // Where nothing can be remembered, once a prompt is the nearest thing to once.
  return (isFirst ?? event.kind === "prompt") ? { notice } : {};
}

async function keepWatch(
  machine: Machine,
  event: HookEvent,
  root: string,
  { cause }: Exposure,
): Promise<void> {
  if (!isWork(event) || !workOf(machine, event.conversation, root)) await lookAtAll(machine, root);
  if (isWork(event))
    recordWork(machine, event.conversation, root, { cause, until: machine.now() + HOUR, mayWrite: true });
  else if (event.kind === "stop" || event.kind === "end") endWork(machine, event.conversation, root);
}

/** With no private state, only a file beside each plan can say that an outside call or a direct edit went unwatched. */
async function warnOthers(event: HookEvent, root: string): Promise<void> {
  if (event.kind !== "before-tool") return;
  const reading = await readCall(event.call, event.cwd, DEFAULT_CONFIG).catch(() => plainReading(event.call));
  const places = reading.outside
    ? livePlaces(root)
    : placesUpdated({ ...reading, bookkeeping: [] }, root, undefined);
  const { holdUnlabelled } = await import("../trust/relabel.ts");
  for (const place of places) holdUnlabelled(place);
}
