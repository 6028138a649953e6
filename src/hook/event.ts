import type { Vouched } from "../seal/door.ts";
import type { ToolCall } from "../seal/tool-call.ts";

/** What happened in a host, in terms that no host owns. */
export type HookEvent = Source & Occurrence;

export interface Source {
  /** Shared by a conversation and its subagents, and unique across hosts. */
  readonly conversation: string;
  /** Names a subagent, which has a context of its own. */
  readonly agent?: string;
  readonly cwd: string;
  readonly transcript?: Transcript;
  /** Names the resident process that received the event. A change of process may hide missed events. */
  readonly witness?: string;
  /** Where the reply to this event can go. */
  readonly reaches: { readonly model: boolean; readonly user: boolean };
}

/** A host's own log of the conversation, and the byte strings in it that reveal what no hook reports. */
export interface Transcript {
  /** Absent when the host should have given one and did not. */
  readonly path?: string;
  readonly signs: { readonly toolCall?: string; readonly outside?: string; readonly background?: string };
}

export type Occurrence =
  /** `unknown` is a conversation that we meet part-way, such as a fork. */
  | { readonly kind: "start"; readonly source: "fresh" | "clear" | "resume" | "compact" | "unknown" }
  | { readonly kind: "subagent" }
  | { readonly kind: "prompt" }
  /** Sent only where the host shows that a person typed it, and keeps the answer from the model. */
  | { readonly kind: "approve"; readonly code: string }
  | { readonly kind: "before-tool"; readonly call: ToolCall }
  /** For hosts that deliver text only after a call. */
  | { readonly kind: "after-tool" }
  /** `finished` is false after an interrupt or a provider error. */
  | { readonly kind: "stop"; readonly finished: boolean; readonly background: boolean }
  | { readonly kind: "end"; readonly cleared: boolean };

export interface HookReply {
  /** Added to the model's context. */
  readonly context?: Vouched;
  /** Keeps the agent going, with this as the reason. */
  readonly keepGoing?: Vouched;
  /** Shown to the user and never to the model. */
  readonly notice?: Vouched;
  /** Answers an `approve` event in the model's place. Only here may held text appear. */
  readonly answer?: string;
}
