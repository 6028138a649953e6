import type { Machine } from "../../machine.ts";
import type { Occurrence } from "../../session/event.ts";
import { say } from "../../trust/door.ts";
import { encode, occurrenceOf, sample } from "../claude-style.ts";
import { fields, type Payload, text } from "../payload.ts";
import type { Protocol } from "../protocol.ts";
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

const HEARD_BY_MODEL = ["SessionStart", "UserPromptSubmit", "PreToolUse", "SubagentStart"];
const HEARD_BY_USER = ["SessionStart", "UserPromptSubmit", "PreToolUse", "Stop"];

export const protocol: Protocol = {
  decode(payload, machine) {
    const [conversation, name] = [text(payload.session_id), String(payload.hook_event_name)];
    // A resident hook cannot ask for `agent_id`, which may be absent. A subagent shows by its thread instead.
    const thread = text(payload.agent_id) ?? text(fields(payload._meta).threadId);
    const agent = thread === conversation ? undefined : thread;
    const occurrence =
      name === "UserPromptSubmit" ? prompt(payload, agent, machine) : occurrenceOf(payload, tools);
    if (!conversation || !occurrence) return undefined;
    return {
      ...occurrence,
      // Each subagent gets a server of its own, so a new one is no sign that the last has crashed.
      ...(occurrence.kind === "subagent" && { listeningSince: undefined }),
      conversation,
      agent,
      cwd: text(payload.cwd) ?? machine.cwd,
      transcript: { path: text(payload.agent_transcript_path) ?? text(payload.transcript_path), ...SIGNS },
      reaches: { model: HEARD_BY_MODEL.includes(name), user: HEARD_BY_USER.includes(name) && !agent },
      approveCommand: say`plankeep approve`,
      needsLauncher: true,
    };
  },
  encode,
  sample,
};

/** A subagent's prompt is the model's writing. CODEX_THREAD_ID is set in the agent's shell and not for hooks. */
function prompt(payload: Payload, agent: string | undefined, { env }: Machine): Occurrence {
  if (agent) return { kind: "working" };
  const [command, code = ""] = /^\s*plankeep approve(?: +(\w+))?\s*$/.exec(text(payload.prompt) ?? "") ?? [];
  return command && !env.CODEX_THREAD_ID ? { kind: "approve", code } : { kind: "prompt" };
}
