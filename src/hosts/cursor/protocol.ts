/** Written from Cursor's documentation. It has not been run against Cursor itself. */
import { fields, type Payload, text } from "../payload.ts";
import { type HostEvent, jsonOutput, type Protocol } from "../protocol.ts";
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

/** One name that the host does not know voids its whole file of hooks. */
const events: HostEvent[] = [
  { name: "sessionStart", heardBy: ["model"], read: () => ({ kind: "start", source: "fresh" }) },
  {
    name: "beforeSubmitPrompt",
    heardBy: ["model"],
    read: ({ prompt }) => ({ kind: text(prompt)?.startsWith("plankeep's gate") ? "working" : "prompt" }),
  },
  {
    name: "preToolUse",
    read: ({ tool_name, tool_input }) => ({
      kind: "before-tool",
      call: sortCall(tools, tool_name, tool_input),
    }),
  },
  { name: "postToolUse", heardBy: ["model"], read: () => ({ kind: "working" }) },
  { name: "postToolUseFailure", heardBy: ["model"], read: () => ({ kind: "working" }) },
  // Nothing fires after compaction. Starting over here makes the next event recite.
  { name: "preCompact", read: () => ({ kind: "start", source: "compact" }) },
  {
    name: "stop",
    read: ({ status }) => ({ kind: "stop", finished: status === "completed", background: false }),
  },
  { name: "sessionEnd", read: () => ({ kind: "end", cleared: false }) },
];

export const protocol: Protocol = {
  events,
  sourceOf(payload, machine) {
    const own = text(payload.conversation_id) ?? text(payload.session_id);
    if (!own) return undefined;
    const parent = text(payload.parent_conversation_id);
    return {
      conversation: parent ?? own,
      agent: parent && (text(payload.subagent_id) ?? own),
      // `cwd` can be empty, and a user's hooks start in ~/.cursor.
      cwd: text(payload.cwd) ?? workspaceOf(payload) ?? machine.env.CURSOR_PROJECT_DIR ?? machine.cwd,
      transcript: { path: text(payload.transcript_path), outside: WEB_CALLS },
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

/** On Windows a root arrives as `/c:/project`. */
function workspaceOf(payload: Payload): string | undefined {
  return text(fields(payload.workspace_roots)[0])?.replace(/^\/(?=[a-z]:)/i, "");
}
