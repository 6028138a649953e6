import { keyOf } from "../key.ts";
import type { Machine } from "../machine.ts";
import { conversationFile, readRecord, writeRecordSoon } from "../state/store.ts";
import type { Attention } from "./attend.ts";
import type { Source } from "./event.ts";
import type { Scene } from "./watch.ts";

/** What one context, a conversation's own or a subagent's, has been told and has done since. */
export interface Memory {
  /** The plan that it was last told of, and the edition of it that it knows. */
  dir?: string;
  edition?: string;
  calls: number;
  /** The next change to the plan is its own, and so no news to it. */
  expectsOwnEdit?: boolean;
  /** It has been told where to learn more: about the plan, or about held text too. */
  pointedTo?: "plan" | "held";
  toldOfUndecided?: boolean;
  /** The edition whose held text the user has had the chance to hear of. */
  announced?: string;
  wentOutside?: boolean;
  readonly edits: Tally;
  readonly outsideCalls: Tally;
}

/** Counts calls for as long as the files that should record them keep the same stamp. */
export interface Tally {
  count: number;
  stamp?: string;
  reminded?: boolean;
}

/** A context's memory, brought up to this event. */
export function recall({ machine, event, reading }: Scene, { plan, updating }: Attention): Memory {
  const stored = readRecord<Memory>(memoryFile(machine, event));
  const memory: Memory = stored?.edits && stored.outsideCalls ? stored : blank();

  if (event.kind === "start" || event.kind === "subagent" || event.kind === "approve") {
    memory.dir = memory.pointedTo = memory.toldOfUndecided = undefined;
  }
  if (memory.expectsOwnEdit && plan && memory.edition !== plan.edition) {
    [memory.edition, memory.expectsOwnEdit] = [plan.edition, false];
  }
  if (event.kind === "prompt" || event.kind === "stop") memory.expectsOwnEdit = false;
  restartIfMoved(memory.edits, `${plan?.revision}${plan?.stamps.progress}`);
  restartIfMoved(memory.outsideCalls, `${plan?.stamps.findings}`);

  if (!reading) return memory;
  memory.calls += 1;
  memory.expectsOwnEdit ||= updating;
  memory.wentOutside ||= reading.outside !== undefined;
  if (updating) return memory;
  if (reading.call.kind === "write") memory.edits.count += 1;
  if (reading.outside) memory.outsideCalls.count += 1;
  return memory;
}

export function remember(machine: Machine, source: Source, memory: Memory): void {
  writeRecordSoon(machine, memoryFile(machine, source), memory);
}

function blank(): Memory {
  return { calls: 0, edits: { count: 0 }, outsideCalls: { count: 0 } };
}

function restartIfMoved(tally: Tally, stamp: string): void {
  if (tally.stamp !== stamp) Object.assign(tally, { count: 0, stamp, reminded: false });
}

function memoryFile(machine: Machine, { conversation, agent = "" }: Source): string {
  return conversationFile(machine, conversation, `memory-${keyOf(agent)}`);
}
