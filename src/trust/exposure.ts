import type { Outside } from "../calls/reading.ts";
import type { Machine } from "../machine.ts";
import { releasedExposure } from "../state/migrations.ts";
import { appendToLog, readLog, recordFile } from "../state/records.ts";

/** Why a conversation is exposed. A call is named only if a conversation that was still clean chose it. */
export type Cause =
  | Outside
  | {
      readonly kind:
        | "outside-call"
        | "held-text"
        | "saved-file"
        | "hosted-search"
        | "hidden-search"
        | "unobserved"
        | "missed"
        | "error"
        | "unknown";
    };

export interface Exposure {
  readonly cause: Cause;
  /** Whatever the conversation wrote from this time on may have come from outside. */
  readonly since: number;
}

/** What a conversation has been through. No field is ever unset. */
export interface History {
  /** Hooks saw it start afresh. */
  started?: boolean;
  exposure?: Exposure;
  usedScheduler?: boolean;
}

export function readHistory(machine: Machine, conversation: string): History {
  const log = readLog<History>(recordFile(machine, "exposure", conversation));
  const damaged: History = { exposure: { cause: { kind: "unknown" }, since: 0 }, usedScheduler: true };
  const records = log.length > 0 ? log : releasedExposure<History>(machine, conversation);
  return Object.assign({}, ...records.map((record) => record ?? damaged));
}

/** A log, so that of two hooks that run at once neither can undo what the other found. */
export function addToHistory(machine: Machine, conversation: string, news: History): void {
  appendToLog(recordFile(machine, "exposure", conversation), news);
}

/** Nothing shows that the conversation took in outside content. There is only no record that it did not. */
export function isMissingState({ kind }: Cause): boolean {
  return kind === "unobserved" || kind === "error" || kind === "unknown";
}
