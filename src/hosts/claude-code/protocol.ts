import type { Occurrence } from "../../session/event.ts";
import { say } from "../../trust/door.ts";
import { beforeTool, encode, end, interruption, resultOf, sample, start, stop } from "../claude-style.ts";
import { type Payload, text } from "../payload.ts";
import type { HostEvent, Protocol } from "../protocol.ts";
import { openingPlan, prompt, reply } from "./person.ts";
import { tools } from "./tools.ts";

const APPROVE_COMMAND = "plankeep:approve";
/** Once the model has edited a file, it is shown what anyone else changes there (2.1.358). */
const ECHO = '"type":"edited_text_file","filename":';

const events: HostEvent[] = [
  { name: "SessionStart", heardBy: ["model"], fields: ["source"], needsCommand: true, read: start },
  { name: "SessionEnd", fields: ["reason"], needsCommand: true, read: end },
  { name: "UserPromptSubmit", heardBy: ["model", "user"], fields: ["prompt", "source"], read: prompt },
  {
    name: "UserPromptExpansion",
    matcher: APPROVE_COMMAND,
    fields: ["command_name", "command_args"],
    read: approval,
  },
  {
    name: "PreToolUse",
    heardBy: ["model", "user"],
    fields: ["tool_name", "tool_use_id", "tool_input"],
    read: (payload, machine) => [...openingPlan(payload, machine), beforeTool(tools)(payload, machine)],
  },
  // These two are narrow, so that a call which passes costs one hook.
  {
    name: "PostToolUse",
    matcher: "AskUserQuestion|ExitPlanMode",
    heardBy: ["model"],
    fields: ["tool_name", "tool_response"],
    read: reply,
  },
  {
    name: "PostToolUseFailure",
    matcher: "Bash|PowerShell",
    heardBy: ["model"],
    fields: ["tool_input.command", "error", "is_interrupt"],
    read: (payload) =>
      String(payload.is_interrupt) === "true" ? [] : resultOf(payload, true, payload.error),
  },
  { name: "SubagentStart", heardBy: ["model"], read: () => ({ kind: "subagent" }) },
  { name: "PreCompact", heardBy: ["model"], read: () => ({ kind: "compacting" }) },
  {
    name: "Stop",
    heardBy: ["user"],
    fields: ["background_tasks"],
    read: (payload, machine) => [...openingPlan(payload, machine), stop(payload)],
  },
  { name: "StopFailure", read: interruption },
];

export const protocol: Protocol = {
  events,
  fields: ["session_id", "agent_id", "cwd", "transcript_path"],
  ownSigns: ["CLAUDE_CODE_SESSION_ID", "CLAUDECODE", "AI_AGENT"],
  sourceOf(payload, machine) {
    const conversation = text(payload.session_id);
    // Cursor runs Claude Code's hooks too, and has its own.
    if (!conversation || payload.cursor_version !== undefined) return undefined;
    return {
      conversation,
      agent: text(payload.agent_id),
      cwd: text(payload.cwd) ?? machine.cwd,
      transcript: { path: text(payload.transcript_path), toolCall: '"type":"tool_use"', echo: ECHO },
      approveCommand: say`/plankeep:approve`,
      hidesSchedules: true,
    };
  },
  encode,
  sample,
  checkingServer: async (machine, needsIt) =>
    (await import("./server-check.ts")).checkingServer(protocol, machine, needsIt),
  onServing: async (machine) => (await import("./switch.ts")).switchBackIfDue(machine),
  pluginData: "CLAUDE_PLUGIN_DATA",
};

/** The model can submit prompts, but only a typed command with `disable-model-invocation` is expanded (2.1.358). */
function approval({ command_name, command_args, agent_id }: Payload): Occurrence | [] {
  if (command_name !== APPROVE_COMMAND || text(agent_id)) return [];
  return { kind: "approve", code: text(command_args)?.trim() ?? "" };
}
