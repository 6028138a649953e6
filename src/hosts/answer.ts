import type { Machine } from "../machine.ts";
import type { HookEvent, HookReply } from "../session/event.ts";
import { handleEvent } from "../session/handle.ts";
import { recover } from "../session/recover.ts";
import { isNested } from "./agent-shell.ts";
import { fields, type Payload } from "./payload.ts";
import { decode, type Output, type Protocol } from "./protocol.ts";

/** A host's payload in, its output back. `listeningSince` is when a resident process started. */
export async function answer(
  protocol: Protocol,
  machine: Machine,
  payload: Payload,
  listeningSince?: number,
): Promise<Output> {
  const events = decode(protocol, payload, machine);
  // Each event has to find the one before it on record.
  const surroundings = events.length > 1 ? { ...machine, later: undefined } : machine;
  let reply: HookReply = {};
  for (const event of events)
    reply = await report(surroundings, { listeningSince, ...event }, protocol.ownSigns);
  return protocol.encode(reply, payload, machine);
}

/** Passes an event on, with who started the host. Only a person can approve. */
export function report(
  machine: Machine,
  event: HookEvent,
  ownSigns: readonly string[] = [],
): Promise<HookReply> {
  if (!isNested(machine.env, ownSigns)) return handleEvent(machine, event);
  // Its agent's shell inherits the name of the outer conversation too.
  const nested = { ...event, isNested: true, hasAnonymousShell: true };
  return handleEvent(machine, nested.kind === "approve" ? { ...nested, kind: "prompt" } : nested);
}

/** `more` has fields that the host leaves out of its payloads. */
export async function answerJson(
  protocol: Protocol,
  machine: Machine,
  json: string,
  more?: Payload,
): Promise<Output> {
  let payload: Payload;
  try {
    payload = { ...fields(JSON.parse(json)), ...more };
  } catch {
    // Even a cut-off payload may name its conversation, which is then no longer clean.
    const { parse } = await import("jsonc-parser");
    payload = { ...fields(parse(json)), ...more };
    const event = decode(protocol, payload, machine).at(-1);
    return protocol.encode(
      event ? await recover(machine, event, { code: "broken-payload" }) : {},
      payload,
      machine,
    );
  }
  return answer(protocol, machine, payload);
}
