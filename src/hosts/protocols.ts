import { protocol as claudeCode } from "./claude-code/protocol.ts";
import { protocol as codebuddy } from "./codebuddy/protocol.ts";
import { protocol as codex } from "./codex/protocol.ts";
import { protocol as cursor } from "./cursor/protocol.ts";
import { protocol as mastraCode } from "./mastra-code/protocol.ts";
import type { Protocol } from "./protocol.ts";

const PROTOCOLS = { "claude-code": claudeCode, codex, cursor, codebuddy, "mastra-code": mastraCode };

/** The part of a host that a hook needs, so that a hook need not load the rest. */
export function protocolOf(host: string | undefined): Protocol {
  const protocol = Object.entries(PROTOCOLS).find(([id]) => id === host)?.[1];
  if (protocol) return protocol;
  throw new Error(
    `${JSON.stringify(host)} has no hooks to answer. These do: ${Object.keys(PROTOCOLS).join(", ")}.`,
  );
}
