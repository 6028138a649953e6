/** The hook format that Claude Code introduced, and that Codex and CodeBuddy follow. */
import type { Machine } from "../machine.ts";
import type { HookReply, Occurrence } from "../session/event.ts";
import { fields, type Payload, text } from "./payload.ts";
import { type HostEvent, jsonOutput, type Output, type Protocol } from "./protocol.ts";
import { sortCall, type Tools } from "./tools.ts";

const SOURCES = { startup: "fresh", clear: "clear", resume: "resume", compact: "compact" } as const;

export function start({ source }: Payload): Occurrence {
  return { kind: "start", source: SOURCES[source as keyof typeof SOURCES] ?? "unknown" };
}

export function beforeTool(tools: Tools): (payload: Payload, machine: Machine) => Occurrence {
  return ({ tool_name, tool_input, tool_use_id }, { env }) => ({
    kind: "before-tool",
    call: sortCall(tools, tool_name, tool_input, env),
    id: text(tool_use_id),
  });
}

/** The end of a call. Only a shell command's is of interest. */
export function resultOf({ tool_input }: Payload, failed: boolean, output: unknown): Occurrence {
  const command = text(fields(tool_input).command);
  return command ? { kind: "result", command, failed, output: text(output) } : { kind: "working" };
}

/** What `ExitPlanMode` returns. A subagent's plan goes to another agent, and no person sees it. */
export function acceptedPlan({ tool_response, agent_id }: Payload): Occurrence {
  const { plan, filePath, planFilePath, isAgent, awaitingLeaderApproval } = fields(tool_response);
  const accepted = text(plan);
  if (!accepted || text(agent_id) || isAgent || awaitingLeaderApproval) return { kind: "working" };
  return { kind: "plan-accepted", text: accepted, file: text(filePath) ?? text(planFilePath) };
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
  // A summariser is given plain text, and JSON is an error.
  if (payload.hook_event_name === "PreCompact") return { text: context ?? "" };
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
