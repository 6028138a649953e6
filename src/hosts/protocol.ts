import type { Machine } from "../machine.ts";
import type { HookEvent, HookReply } from "../session/event.ts";
import type { Payload } from "./payload.ts";

/** How a host's hooks talk: a payload in, and some text out. */
export interface Protocol {
  /** `undefined` for an event that is none of our business. */
  decode(payload: Payload, machine: Machine): HookEvent | undefined;
  encode(reply: HookReply, payload: Payload, machine: Machine): Output;
  /** A fresh start in this folder, as the host would report it. `doctor` fires the installed entry with it. */
  sample(conversation: string, cwd: string): Payload;
}

export interface Output {
  readonly text: string;
  /** Goes to stderr with exit code 1, where that is the only way to reach the user. */
  readonly warning?: string;
}

export const SILENCE: Output = { text: "" };

/** JSON without its absent fields, and silence if none is left. */
export function jsonOutput(body: object): Output {
  const text = JSON.stringify(body);
  return text === "{}" ? SILENCE : { text };
}
