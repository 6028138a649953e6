/** All that is remembered of a conversation from one event to the next. */
import { existsSync } from "node:fs";
import { type Binding, bindingOf } from "../actions/binding.ts";
import type { Machine } from "../machine.ts";
import type { Failure, Recollection } from "../recite/recollection.ts";
import { releasedTrace } from "../state/migrations.ts";
import { readRecord, recordFile, writeRecord } from "../state/records.ts";
import { addToHistory, type History, readHistory } from "../trust/exposure.ts";
import { acceptedPlanFile } from "../trust/words.ts";
import type { HookEvent } from "./event.ts";

export interface State {
  history: History;
  conversation: Conversation;
  context: Context;
  project: Project;
}

/** Shared by a conversation and its subagents. */
export interface Conversation {
  /** By project. */
  plans: Record<string, Binding>;
  /** The projects in which it is on record as at work. */
  workingIn: string[];
  /** Work left in the background keeps it at work past a stop, until this time. */
  busyUntil: number;
  turn: Turn;
  /** What is said only once in a conversation, and has been. */
  told: ("boundary" | "held" | "config" | "failure")[];
  accepted?: Recollection["accepted"];
}

export interface Turn {
  /** How many prompts and answers it has kept, and how many of those are filed with which plan. */
  words: number;
  filed?: string;
  /** It has worked on the plan. Any other turn is a bystander's. */
  onPlan?: boolean;
  nudges: number;
  /** The plan's revision at the latest nudge. */
  nudgedAt?: string;
  /** The plan's checks at the last event, and what is owed to the user about them or about a commit. */
  checks?: { file: string; keys: readonly string[] };
  owes?: ("check-changed" | "committed-unmarked")[];
  mayHaveCommitted?: boolean;
}

/** One context: the conversation's own, or a subagent's. */
export interface Context {
  trace?: Trace;
  /** What it is owed at the next event that reaches the model. */
  owed?: "digest" | "compacted" | "cleared" | "subagent";
  /** The plan as it was last told of it. */
  knows?: { file: string; edition: string };
  calls: number;
  /** The next change to the plan is its own, and so no news to it. */
  expectsOwnEdit?: boolean;
  /** The plan files that its last calls named. */
  touched: string[];
  pointedTo?: "plan" | "held" | "undecided";
  /** It was told to read the held entries, and has not. */
  mustRead?: boolean;
  edits: Tally;
  outsideCalls: Tally;
  /** Keys of the commands that it ran while clean. */
  cleanCommands: string[];
  failures: Failure[];
  todos: Recollection["todos"];
}

/** A context's latest event, kept so that the next one can tell what happened in between. */
export interface Trace {
  readonly at: number;
  readonly working: boolean;
  /** How far its transcript has been read. */
  readonly offset: number;
  /** When the resident process that last heard from it started. This names the process, whatever the clock has done since. */
  readonly listener?: number;
  readonly lastCall?: string;
}

/** Counts calls for as long as the files that should record them stay the same. */
export interface Tally {
  count: number;
  stamp?: string;
  reminded?: boolean;
}

/** What one conversation leaves for others in a project. */
export interface Project {
  /** `/clear` starts a conversation with a new id, which takes over from this one. */
  cleared?: { conversation: string; at: number };
  /** By plan, the conversation that last worked on it. Some hosts do not say which one `/clear` ended. */
  lastOn?: Record<string, string>;
  /** The plans that some conversation has been on. */
  claimed: string[];
  /** Keys of prompts that are scheduled to come back, and whether an exposed conversation wrote each. */
  scheduled: [key: string, isExposed: boolean][];
}

export function loadState(machine: Machine, id: string, agent: string | undefined, root: string): State {
  const files = filesOf(machine, id, agent, root);
  const conversation: Conversation = {
    ...{ plans: {}, workingIn: [], busyUntil: 0, turn: { words: 0, nudges: 0 }, told: [] },
    ...readRecord(files.conversation),
  };
  conversation.plans[root] ??= bindingOf(machine, id, root);
  if (conversation.accepted && !existsSync(acceptedPlanFile(machine, conversation.accepted.conversation)))
    conversation.accepted = undefined;
  const context: Context = {
    ...{ calls: 0, touched: [], cleanCommands: [], failures: [], todos: [] },
    ...{ edits: { count: 0 }, outsideCalls: { count: 0 } },
    ...(readRecord(files.context) ?? {
      trace: releasedTrace(machine, id, agent),
      owed: agent ? "subagent" : "digest",
    }),
  };
  const project = { claimed: [], scheduled: [], ...readRecord(files.project) };
  return { history: readHistory(machine, id), conversation, context, project };
}

/** Writes only what has changed, so that parallel hooks seldom write over each other. */
export function saveState(
  machine: Machine,
  event: HookEvent,
  root: string,
  before: State,
  after: State,
): void {
  const files = filesOf(machine, event.conversation, event.agent, root);
  const hasChanged = (part: keyof State) => JSON.stringify(before[part]) !== JSON.stringify(after[part]);
  if (hasChanged("history")) addToHistory(machine, event.conversation, after.history);
  for (const part of ["conversation", "project"] as const)
    if (hasChanged(part)) writeRecord(files[part], after[part]);
  // Losing this one only makes the next hook more careful, so the host need not wait for it.
  const saveContext = () => writeRecord(files.context, after.context);
  if (machine.later) machine.later(saveContext);
  else saveContext();
}

function filesOf(machine: Machine, id: string, agent: string | undefined, root: string) {
  return {
    conversation: recordFile(machine, "conversation", id),
    context: recordFile(machine, "context", id, agent),
    project: recordFile(machine, "project", root),
  };
}
