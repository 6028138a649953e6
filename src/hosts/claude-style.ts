/** The hook format that Claude Code introduced, and that Codex and CodeBuddy follow. */
import type { HookReply, Occurrence } from "../session/event.ts";
import { fields, type Payload, text } from "./payload.ts";
import { type HostEvent, jsonOutput, type Output, type Protocol } from "./protocol.ts";
import { sortCall, type Tools } from "./tools.ts";

const SOURCES = { startup: "fresh", clear: "clear", resume: "resume", compact: "compact" } as const;

export function start({ source }: Payload): Occurrence {
  return { kind: "start", source: SOURCES[source as keyof typeof SOURCES] ?? "unknown" };
}

export function beforeTool(tools: Tools): (payload: Payload) => Occurrence {
  return ({ tool_name, tool_input, tool_use_id }) => ({
    kind: "before-tool",
    call: sortCall(tools, tool_name, tool_input),
    id: text(tool_use_id),
  });
}

export function stop({ stop_reason, background_tasks }: Payload): Occurrence {
  const finished = (text(stop_reason) ?? "completed") === "completed";
  return { kind: "stop", finished, background: Object.keys(fields(background_tasks)).length > 0 };
}

export function interruption(): Occurrence {
  return { kind: "stop", finished: false, background: false };
}

export function end({ reason }: Payload): Occurrence {
  return { kind: "end", cleared: reason === "clear" };
}

export function encode({ context, keepGoing, notice, answer }: HookReply, payload: Payload): Output {
  const reason = answer ?? keepGoing;
  return jsonOutput({
    decision: reason && "block",
    reason,
    systemMessage: notice,
    hookSpecificOutput: context && { hookEventName: payload.hook_event_name, additionalContext: context },
  });
}

export function sample(conversation: string, cwd: string): Payload {
  return { hook_event_name: "SessionStart", source: "startup", session_id: conversation, cwd };
}

/** One entry in an event's list of hooks. */
export function hookGroup(hook: object, matcher?: string): object {
  return { ...(matcher && { matcher }), hooks: [hook] };
}

/** A resident hook's `input`: placeholders, which the host fills from its payload. */
export function residentInput(protocol: Protocol, event: HostEvent): object {
  const input: Record<string, unknown> = { hook_event_name: event.name };
  for (const path of [...(protocol.fields ?? []), ...(event.fields ?? [])]) {
    const [outer = path, inner] = path.split(".");
    const placeholder = `\${${path}}`;
    input[outer] = inner ? { ...fields(input[outer]), [inner]: placeholder } : placeholder;
  }
  return input;
}
