/** The hook format that Claude Code introduced, and that Codex and CodeBuddy follow. */
import type { HookReply, Occurrence } from "../session/event.ts";
import { fields, type Payload, text } from "./payload.ts";
import { jsonOutput, type Output } from "./protocol.ts";
import { sortCall, type Tools } from "./tools.ts";

const SOURCES = { startup: "fresh", clear: "clear", resume: "resume", compact: "compact" } as const;

export function occurrenceOf(payload: Payload, tools: Tools): Occurrence | undefined {
  switch (payload.hook_event_name) {
    case "SessionStart":
      return { kind: "start", source: SOURCES[payload.source as keyof typeof SOURCES] ?? "unknown" };
    case "UserPromptSubmit":
      return { kind: "prompt" };
    case "SubagentStart":
      return { kind: "subagent" };
    case "PreToolUse": {
      const call = sortCall(tools, payload.tool_name, payload.tool_input);
      return { kind: "before-tool", call, id: text(payload.tool_use_id) };
    }
    case "PostToolUse":
    case "SubagentStop":
      return { kind: "working" };
    case "Stop": {
      const background = Object.keys(fields(payload.background_tasks)).length > 0;
      return {
        kind: "stop",
        finished: (text(payload.stop_reason) ?? "completed") === "completed",
        background,
      };
    }
    case "StopFailure":
    case "Interrupt":
      return { kind: "stop", finished: false, background: false };
    case "SessionEnd":
      return { kind: "end", cleared: payload.reason === "clear" };
    default:
      return undefined;
  }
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

/** A resident hook's `input`: placeholders that the host fills from its payload. */
export function placeholders(names: readonly string[], prefix = ""): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, `\${${prefix}${name}}`]));
}
