import type { Machine } from "../machine.ts";
import { handleEvent } from "../session/handle.ts";
import { recover } from "../session/recover.ts";
import { fields, type Payload } from "./payload.ts";
import { decode, type Output, type Protocol } from "./protocol.ts";

/** A host's payload in, its output back. `listeningSince` is when a resident process started. */
export async function answer(
  protocol: Protocol,
  machine: Machine,
  payload: Payload,
  listeningSince?: number,
): Promise<Output> {
  const event = decode(protocol, payload, machine);
  const reply = event ? await handleEvent(machine, { listeningSince, ...event }) : {};
  return protocol.encode(reply, payload, machine);
}

export async function answerJson(protocol: Protocol, machine: Machine, json: string): Promise<Output> {
  let payload: Payload;
  try {
    payload = fields(JSON.parse(json));
  } catch {
    // Even a cut-off payload may name its conversation, which is then no longer clean.
    const { parse } = await import("jsonc-parser");
    payload = fields(parse(json));
    const event = decode(protocol, payload, machine);
    return protocol.encode(
      event ? await recover(machine, event, { code: "broken-payload" }) : {},
      payload,
      machine,
    );
  }
  return answer(protocol, machine, payload);
}
