import type { Machine } from "../machine.ts";
import { claimRecord, conversationFile, readRecord, removeRecord, writeRecord } from "../state/store.ts";

/** Why a conversation is not clean. A call is named only if a conversation that was still clean chose it. */
export type Cause =
  | { readonly kind: "call"; readonly tool: string; readonly command?: string }
  | {
      readonly kind:
        | "hosted-search"
        | "sealed-plan"
        | "hidden-search"
        | "unobserved"
        | "missed"
        | "error"
        | "unknown";
    };

/** Contact with outside content. Whatever a plan gained from `since` on may have come from there. */
export interface Contact {
  readonly cause: Cause;
  readonly since: number;
}

export interface Standing {
  readonly startedAt: number;
  /** Absent while the conversation is clean. */
  readonly contact?: Contact;
}

const FILE = "standing";

/** A conversation with no standing on record is not clean. */
export function standingOf(machine: Machine, conversation: string): Standing | undefined {
  const standing = readRecord<Standing>(conversationFile(machine, conversation, FILE));
  return typeof standing?.startedAt === "number" ? standing : undefined;
}

/** Notes a fresh start. A conversation starts only once, so a repeated or forged start cleans nothing. */
export function startClean(machine: Machine, conversation: string): void {
  claimRecord<Standing>(conversationFile(machine, conversation, FILE), { startedAt: machine.now() });
}

/** Ends a conversation's clean state for good, and gives its first contact. */
export function noteContact(machine: Machine, conversation: string, contact: Contact): Contact {
  const standing = standingOf(machine, conversation);
  if (standing?.contact) return standing.contact;
  const startedAt = standing?.startedAt ?? contact.since;
  writeRecord<Standing>(conversationFile(machine, conversation, FILE), { startedAt, contact });
  return contact;
}

export function forgetStanding(machine: Machine, conversation: string): void {
  removeRecord(conversationFile(machine, conversation, FILE));
}
