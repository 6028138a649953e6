import type { Judged } from "../trust/door.ts";

/** Why a context is told of its work. All but the first get the brief. */
export type Occasion = "digest" | "compacted" | "cleared" | "subagent";

/** A shell command that failed. */
export interface Failure extends Judged {
  readonly key: string;
  /** Tells one way of failing from another. */
  readonly symptom: string;
  /** How often it has failed in that way, with no edit between. */
  times: number;
  told?: boolean;
  /** It has been run again, and no failure has come of that. */
  isRerun?: boolean;
}

/** What hooks have noted of a conversation, with no help from the model. */
export interface Recollection {
  readonly failures: readonly Failure[];
  /** The host's own open todos. */
  readonly todos: readonly (Judged | null)[];
  /** A plan that the user accepted, and that has not been imported. */
  readonly accepted?: { readonly title: string; readonly conversation: string; told?: boolean };
}

export function stillFailing(failures: readonly Failure[]): Failure | undefined {
  return failures.findLast(({ isRerun }) => !isRerun);
}
