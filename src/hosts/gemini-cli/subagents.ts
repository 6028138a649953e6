/** A subagent's calls look like its parent's (0.72.0), but the parent waits for it. Parallel ones count as one. */
import type { Machine } from "../../machine.ts";
import { conversationFile, readRecord, removeRecord, writeRecord } from "../../state/records.ts";
import type { Payload } from "../payload.ts";

export function subagentAtWork({ session_id }: Payload, machine: Machine): string | undefined {
  return readRecord<{ agent: string }>(subagentFile(machine, session_id))?.agent;
}

export function beginDelegating({ session_id }: Payload, machine: Machine): void {
  writeRecord(subagentFile(machine, session_id), { agent: String(machine.now()) });
}

export function endDelegating({ session_id }: Payload, machine: Machine): void {
  removeRecord(subagentFile(machine, session_id));
}

function subagentFile(machine: Machine, conversation: unknown): string {
  return conversationFile(machine, String(conversation), "subagent");
}
