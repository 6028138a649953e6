/** A payload past the limit is not read. Its ends say whose it is, and that conversation is then exposed. */
import { parse } from "jsonc-parser";
import { bestEffort } from "../../error.ts";
import { fields, type Payload } from "../../hosts/payload.ts";
import type { HostEvent, Protocol } from "../../hosts/protocol.ts";
import type { Occurrence } from "../../session/event.ts";
import type { Ends } from "./bounded.ts";

/** The fields that the two ends hold, of the message and of each object on the way down `path`. */
export function salvage({ head, tail }: Ends, path: readonly string[] = []): Payload {
  const levels = ["{", ...path.map((key) => `"${key}":{`)];
  const openings = levels.map((_, depth) => levels.slice(0, depth + 1).join(""));
  const start = fields(parse(head));
  // The longest ending that some opening completes starts at the first whole field after the bulk.
  for (const { index } of tail.matchAll(/,\s*"/g)) {
    for (const opening of openings) {
      const ending = bestEffort(() => JSON.parse(opening + tail.slice(index + 1)));
      if (ending) return merged(start, ending, path);
    }
  }
  return start;
}

/** For a salvaged payload: what is left of a call's arguments proves nothing. */
export function doubting(protocol: Protocol): Protocol {
  const unknown = (occurrence: Occurrence): Occurrence =>
    occurrence.kind === "before-tool"
      ? { ...occurrence, call: { kind: "other", tool: occurrence.call.tool } }
      : occurrence;
  const doubt = (event: HostEvent): HostEvent => ({
    ...event,
    read: (payload, machine) => [event.read(payload, machine) ?? []].flat().map(unknown),
  });
  return {
    ...protocol,
    events: protocol.events.map(doubt),
    sourceOf(payload, machine) {
      const source = protocol.sourceOf(payload, machine);
      return source && { ...source, doubt: { kind: "missed" } };
    },
  };
}

function merged(start: Payload, ending: Payload, [key, ...below]: readonly string[]): Payload {
  const inner = key && { [key]: merged(fields(start[key]), fields(ending[key]), below) };
  return { ...start, ...ending, ...inner };
}
