import type { Machine } from "../../machine.ts";
import type { Occurrence } from "../../session/event.ts";
import { say } from "../../trust/door.ts";
import { beforeTool, encode, end, interruption, sample, start, stop } from "../claude-style.ts";
import { fields, type Payload, text } from "../payload.ts";
import type { HostEvent, Protocol } from "../protocol.ts";
import type { Tools } from "../tools.ts";

const AGENT_TOOLS =
  "spawn_agent wait_agent send_input send_message followup_task list_agents resume_agent close_agent interrupt_agent";

const tools: Tools = {
  shell: ["Bash"],
  read: ["view_image"],
  write: ["apply_patch"],
  local: [
    ...["update_plan", "request_user_input", "tool_search", "write_stdin"],
    // A hook gets a tool's namespace and name run together (0.177.4).
    ...AGENT_TOOLS.split(" ").flatMap((name) => [name, `collaboration${name}`, `multi_agent_v1${name}`]),
  ],
};

/** Hosted web search fires no hook, and nor does a command that outlives its wait. The transcript has both. */
const SIGNS = {
  outside: ['"type":"web_search_call"'],
  background: ["Process running with session ID", "Script running with cell ID", '\\"session_id\\":'],
};

/** A placeholder for an absent field fails the hook, so each event asks only for what it always has (0.177.4). */
const events: HostEvent[] = [
  { name: "SessionStart", heardBy: ["model", "user"], fields: ["source"], read: start },
  { name: "UserPromptSubmit", heardBy: ["model", "user"], fields: ["prompt"], read: prompt },
  {
    name: "PreToolUse",
    heardBy: ["model", "user"],
    fields: ["tool_name", "tool_input"],
    read: beforeTool(tools),
  },
  { name: "SubagentStart", heardBy: ["model"], fields: ["agent_id"], read: () => ({ kind: "subagent" }) },
  { name: "SubagentStop", fields: ["agent_id", "agent_transcript_path"], read: () => ({ kind: "working" }) },
  { name: "Stop", heardBy: ["user"], read: stop },
  { name: "Interrupt", read: interruption },
  { name: "SessionEnd", needsCommand: true, read: end },
];

export const protocol: Protocol = {
  events,
  fields: ["session_id", "cwd", "transcript_path"],
  sourceOf(payload, machine) {
    const conversation = text(payload.session_id);
    if (!conversation) return undefined;
    return {
      // Each subagent gets a server of its own, so a new one is no sign that the last has crashed.
      ...(payload.hook_event_name === "SubagentStart" && { listeningSince: undefined }),
      conversation,
      agent: agentOf(payload),
      cwd: text(payload.cwd) ?? machine.cwd,
      transcript: { path: text(payload.agent_transcript_path) ?? text(payload.transcript_path), ...SIGNS },
      approveCommand: say`plankeep approve`,
      needsLauncher: true,
    };
  },
  encode,
  sample,
};

/** A resident hook cannot ask for `agent_id`, which may be absent. A subagent shows by its thread instead. */
function agentOf({ agent_id, session_id, _meta }: Payload): string | undefined {
  const thread = text(agent_id) ?? text(fields(_meta).threadId);
  return thread === session_id ? undefined : thread;
}

/** A subagent's prompt is the model's writing. CODEX_THREAD_ID is set in the agent's shell and not for hooks. */
function prompt(payload: Payload, { env }: Machine): Occurrence {
  if (agentOf(payload)) return { kind: "working" };
  const [command, code = ""] = /^\s*plankeep approve(?: +(\w+))?\s*$/.exec(text(payload.prompt) ?? "") ?? [];
  return command && !env.CODEX_THREAD_ID ? { kind: "approve", code } : { kind: "prompt" };
}
