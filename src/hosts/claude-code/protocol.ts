import type { Machine } from "../../machine.ts";
import type { Occurrence } from "../../session/event.ts";
import { say } from "../../trust/door.ts";
import { beforeTool, encode, end, interruption, sample, start, stop } from "../claude-style.ts";
import { type Payload, text } from "../payload.ts";
import type { HostEvent, Protocol } from "../protocol.ts";
import { PATH_ARGUMENTS, type Tools } from "../tools.ts";

const APPROVE_COMMAND = "plankeep:approve";

export const tools: Tools = {
  shell: ["Bash"],
  read: ["Read", "Grep", "NotebookRead"],
  write: ["Write", "Edit", "MultiEdit", "NotebookEdit"],
  local: [
    ...["Glob", "LS", "LSP", "AskUserQuestion", "Skill", "ToolSearch", "EnterPlanMode", "ExitPlanMode"],
    ...["TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "EnterWorktree", "ExitWorktree"],
    ...["Agent", "Task", "SendMessage", "TaskOutput", "TaskStop", "BashOutput", "KillShell"],
  ],
};

/** Only these arguments travel, so that writing a large file costs a hook nothing. */
const ARGUMENTS = ["command", "run_in_background", "glob", ...PATH_ARGUMENTS].map(
  (name) => `tool_input.${name}`,
);

const events: HostEvent[] = [
  { name: "SessionStart", heardBy: ["model"], fields: ["source"], needsCommand: true, read: start },
  { name: "SessionEnd", fields: ["reason"], needsCommand: true, read: end },
  { name: "UserPromptSubmit", heardBy: ["model", "user"], read: () => ({ kind: "prompt" }) },
  {
    name: "UserPromptExpansion",
    matcher: APPROVE_COMMAND,
    fields: ["command_name", "command_args"],
    read: approval,
  },
  {
    name: "PreToolUse",
    heardBy: ["model", "user"],
    fields: ["tool_name", "tool_use_id", ...ARGUMENTS],
    read: beforeTool(tools),
  },
  { name: "SubagentStart", heardBy: ["model"], read: () => ({ kind: "subagent" }) },
  { name: "Stop", heardBy: ["user"], fields: ["background_tasks"], read: stop },
  { name: "StopFailure", read: interruption },
];

export const protocol: Protocol = {
  events,
  fields: ["session_id", "agent_id", "cwd", "transcript_path"],
  sourceOf(payload, machine) {
    const conversation = text(payload.session_id);
    // Cursor runs Claude Code's hooks too, and has its own.
    if (!conversation || payload.cursor_version !== undefined) return undefined;
    return {
      conversation,
      agent: text(payload.agent_id),
      cwd: text(payload.cwd) ?? machine.cwd,
      transcript: { path: text(payload.transcript_path), toolCall: '"type":"tool_use"' },
      approveCommand: say`/plankeep:approve`,
    };
  },
  encode,
  sample,
};

/**
 * The model can submit prompts, but only a typed command with `disable-model-invocation` is expanded (2.1.358).
 * CLAUDE_CODE_EXECPATH is set in the agent's shell and not for hooks, so it shows who started this process.
 */
function approval(payload: Payload, { env }: Machine): Occurrence | undefined {
  if (payload.command_name !== APPROVE_COMMAND || text(payload.agent_id) || env.CLAUDE_CODE_EXECPATH)
    return undefined;
  return { kind: "approve", code: text(payload.command_args)?.trim() ?? "" };
}
