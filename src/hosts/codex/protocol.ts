import type { Machine } from "../../machine.ts";
import type { Occurrence } from "../../session/event.ts";
import { say } from "../../trust/door.ts";
import { beforeTool, encode, end, interruption, sample, start, stop } from "../claude-style.ts";
import { fields, items, type Payload, text } from "../payload.ts";
import type { HostEvent, Protocol } from "../protocol.ts";
import { each, local, patch, read, type Tools, todoList, usersShell } from "../tools.ts";
import { answerOf, promptOf, unpicked } from "../words.ts";
import { newResults } from "./results.ts";
import { hasInstalledHooks } from "./settings.ts";

const AGENT_TOOLS =
  "spawn_agent wait_agent send_input send_message followup_task list_agents resume_agent close_agent interrupt_agent";

/** A hook gets some tools' namespace and name run together (0.177.4). */
const within = (namespace: string, names: string) => names.replace(/\w+/g, `$& ${namespace}$&`);

const tools: Tools = {
  Bash: usersShell,
  view_image: read,
  apply_patch: patch,
  update_plan: todoList("plan", "step"),
  ...each(
    local,
    "tool_search write_stdin wait list_agent_models create_goal get_goal update_goal",
    within("message_user", "request_user_input request_user_input_async send_message_to_user_async"),
    within("clock", "curr_time sleep"),
    within("collaboration", AGENT_TOOLS),
    within("multi_agent_v1", AGENT_TOOLS),
  ),
};

/** Hosted web search fires no hook, and nor does a command that outlives its wait. The transcript has both. */
const SIGNS = {
  outside: ['"type":"web_search_call"'],
  background: ["Process running with session ID", "Script running with cell ID", '\\"session_id\\":'],
};

/** A placeholder for an absent field fails the hook, so each event asks only for what it always has (0.177.4). */
const events: HostEvent[] = [
  { name: "SessionStart", heardBy: ["model", "user"], fields: ["source"], read: afterResults(start) },
  { name: "UserPromptSubmit", heardBy: ["model", "user"], fields: ["prompt"], read: prompt },
  {
    name: "PreToolUse",
    heardBy: ["model", "user"],
    fields: ["tool_name", "tool_input"],
    read: afterResults(beforeTool(tools)),
  },
  {
    name: "PostToolUse",
    matcher: "request_user_input$",
    fields: ["tool_input", "tool_response"],
    read: answer,
  },
  { name: "SubagentStart", heardBy: ["model"], fields: ["agent_id"], read: () => ({ kind: "subagent" }) },
  { name: "SubagentStop", fields: ["agent_id", "agent_transcript_path"], read: () => ({ kind: "working" }) },
  { name: "Stop", heardBy: ["user"], read: afterResults(stop) },
  { name: "Interrupt", read: interruption },
  { name: "SessionEnd", needsCommand: true, read: end },
];

export const protocol: Protocol = {
  events,
  fields: ["session_id", "cwd", "transcript_path"],
  sourceOf(payload, machine) {
    const conversation = text(payload.session_id);
    if (!conversation) return undefined;
    if (machine.pluginDir && hasInstalledHooks(machine, text(payload.cwd) ?? machine.cwd)) return undefined;
    return {
      // Each subagent gets a server of its own, so a new one is no sign that the last has crashed.
      ...(payload.hook_event_name === "SubagentStart" && { listeningSince: undefined }),
      conversation,
      agent: agentOf(payload),
      cwd: text(payload.cwd) ?? machine.cwd,
      transcript: { path: text(payload.agent_transcript_path) ?? text(payload.transcript_path), ...SIGNS },
      approveCommand: say`plankeep approve`,
      keepsPrompts: true,
      needsLauncher: true,
    };
  },
  encode,
  sample,
  checkingServer: async () => (await import("./server-check.ts")).checkingServer(protocol),
};

/** A resident hook cannot ask for `agent_id`, which may be absent. A subagent shows by its thread instead. */
function agentOf({ agent_id, session_id, _meta }: Payload): string | undefined {
  const thread = text(agent_id) ?? text(fields(_meta).threadId);
  return thread === session_id ? undefined : thread;
}

function afterResults(read: (payload: Payload, machine: Machine) => Occurrence): HostEvent["read"] {
  return (payload, machine) => [...newResults(payload), read(payload, machine)];
}

function prompt(payload: Payload): Occurrence {
  // A subagent's prompt is the model's writing.
  if (agentOf(payload)) return { kind: "working" };
  const [command, code = ""] = /^\s*plankeep approve(?: +(\w+))?\s*$/.exec(text(payload.prompt) ?? "") ?? [];
  return command ? { kind: "approve", code } : promptOf(payload.prompt);
}

function answer({ tool_input, tool_response }: Payload): Occurrence {
  const answers = fields(fields(tool_response).answers);
  const typed = items(fields(tool_input).questions).flatMap((question) =>
    unpicked(question, Object.values(fields(fields(answers[String(question.id)]).answers))),
  );
  return answerOf(typed.map((reply) => reply.replace(/^user_note: /, "")));
}
