/** Written from Cursor's documentation. It has not been run against Cursor itself. */
import type { Occurrence } from "../../session/event.ts";
import { fields, type Payload, text } from "../payload.ts";
import { jsonOutput, type Protocol } from "../protocol.ts";
import { sortCall, type Tools } from "../tools.ts";

const tools: Tools = {
  shell: ["Shell"],
  read: ["Read", "Grep"],
  write: ["Write", "StrReplace", "Edit", "EditNotebook", "Delete"],
  local: [
    "Glob",
    "LS",
    "SemanticSearch",
    "ReadLints",
    "Task",
    "TodoWrite",
    "AskQuestion",
    "CreatePlan",
    "SwitchMode",
  ],
};

/** Whether every web call fires a hook is not known, so the transcript is searched for them too. */
const WEB_CALLS = ["WebSearch", "WebFetch"].flatMap((name) => [`"name":"${name}"`, `[Tool call] ${name}`]);

const HEARD_BY_MODEL = ["sessionStart", "beforeSubmitPrompt", "postToolUse", "postToolUseFailure"];

export const protocol: Protocol = {
  decode(payload, machine) {
    const own = text(payload.conversation_id) ?? text(payload.session_id);
    const occurrence = occurrenceOf(payload);
    if (!own || !occurrence) return undefined;
    const parent = text(payload.parent_conversation_id);
    return {
      ...occurrence,
      conversation: parent ?? own,
      agent: parent && (text(payload.subagent_id) ?? own),
      // `cwd` can be empty, and a user's hooks start in ~/.cursor.
      cwd: text(payload.cwd) ?? workspaceOf(payload) ?? machine.env.CURSOR_PROJECT_DIR ?? machine.cwd,
      transcript: { path: text(payload.transcript_path), outside: WEB_CALLS },
      reaches: { model: HEARD_BY_MODEL.includes(String(payload.hook_event_name)), user: false },
      hasAnonymousShell: true,
      needsLauncher: true,
    };
  },

  encode({ context, keepGoing }, payload) {
    // Invalid JSON blocks a tool call, and "allow" would override the user's own rules, so we abstain with `{}`.
    const proceed = payload.hook_event_name === "beforeSubmitPrompt" || undefined;
    const { text } = jsonOutput({
      continue: proceed,
      additional_context: context,
      followup_message: keepGoing,
    });
    return { text: text || "{}" };
  },

  sample: (conversation, cwd) => ({
    hook_event_name: "sessionStart",
    conversation_id: conversation,
    workspace_roots: [cwd],
  }),
};

function occurrenceOf(payload: Payload): Occurrence | undefined {
  switch (payload.hook_event_name) {
    case "sessionStart":
      return { kind: "start", source: "fresh" };
    case "preCompact":
      // Nothing fires after compaction. Starting over here makes the next event recite.
      return { kind: "start", source: "compact" };
    case "beforeSubmitPrompt":
      return { kind: text(payload.prompt)?.startsWith("plankeep's gate") ? "working" : "prompt" };
    case "preToolUse":
      return { kind: "before-tool", call: sortCall(tools, payload.tool_name, payload.tool_input) };
    case "postToolUse":
    case "postToolUseFailure":
      return { kind: "working" };
    case "stop":
      return { kind: "stop", finished: payload.status === "completed", background: false };
    case "sessionEnd":
      return { kind: "end", cleared: false };
    default:
      return undefined;
  }
}

/** On Windows a root arrives as `/c:/project`. */
function workspaceOf(payload: Payload): string | undefined {
  return text(fields(payload.workspace_roots)[0])?.replace(/^\/(?=[a-z]:)/i, "");
}
