import type { Machine } from "../../machine.ts";
import type { Occurrence } from "../../session/event.ts";
import { say } from "../../trust/door.ts";
import { encode, occurrenceOf, sample } from "../claude-style.ts";
import { type Payload, text } from "../payload.ts";
import type { Protocol } from "../protocol.ts";
import type { Tools } from "../tools.ts";

export const APPROVE_COMMAND = "plankeep:approve";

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

const HEARD_BY_MODEL = ["SessionStart", "UserPromptSubmit", "PreToolUse", "SubagentStart"];
const HEARD_BY_USER = ["UserPromptSubmit", "PreToolUse", "Stop"];

export const protocol: Protocol = {
  decode(payload, machine) {
    // Cursor runs Claude Code's hooks too, and has its own.
    if (payload.cursor_version !== undefined) return undefined;
    const [conversation, name] = [text(payload.session_id), String(payload.hook_event_name)];
    const occurrence = approval(payload, machine) ?? occurrenceOf(payload, tools);
    if (!conversation || !occurrence) return undefined;
    const agent = text(payload.agent_id);
    return {
      ...occurrence,
      conversation,
      agent,
      cwd: text(payload.cwd) ?? machine.cwd,
      transcript: { path: text(payload.transcript_path), toolCall: '"type":"tool_use"' },
      reaches: { model: HEARD_BY_MODEL.includes(name), user: HEARD_BY_USER.includes(name) && !agent },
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
  const isCommand =
    payload.hook_event_name === "UserPromptExpansion" && payload.command_name === APPROVE_COMMAND;
  if (!isCommand || text(payload.agent_id) || env.CLAUDE_CODE_EXECPATH) return undefined;
  return { kind: "approve", code: text(payload.command_args)?.trim() ?? "" };
}
