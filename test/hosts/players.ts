/**
 * Plays each host's side of the hooks. Payloads have the shapes that the real hosts sent, except Cursor's,
 * which follow its documentation. Each step resolves to what the host would put before the model.
 */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { answerJson } from "../../src/hosts/answer.ts";
import { HOSTS } from "../../src/hosts/index.ts";
import { createHooks } from "../../src/hosts/opencode/plugin.ts";

function sender(id, project, common) {
  const { protocol } = HOSTS.find((host) => host.id === id);
  const transcript_path = join(project.base, `${common.session_id ?? common.conversation_id}.jsonl`);
  writeFileSync(transcript_path, "");
  return async (hook_event_name, more) => {
    const payload = { hook_event_name, transcript_path, ...common, ...more };
    const { text } = await answerJson(protocol, project.machine, JSON.stringify(payload));
    return text === "" ? undefined : JSON.parse(text);
  };
}

const claudeStyle = (id, webTool) => (project, session_id) => {
  const send = sender(id, project, { session_id, cwd: project.root });
  const mute = id === "codebuddy" ? "PreToolUse" : "PostToolUse";
  async function heard(event, more) {
    const { hookSpecificOutput: own, systemMessage, ...unknown } = (await send(event, more)) ?? {};
    // Codex discards a reply that has a key it does not know.
    expect(unknown).toEqual({});
    if (own) expect(own.hookEventName).toBe(event);
    return event === mute ? "" : (own?.additionalContext ?? "");
  }
  const call = async (tool_name, tool_input) =>
    (await heard("PreToolUse", { tool_name, tool_input })) +
    (await heard("PostToolUse", { tool_name, tool_input }));
  return {
    start: () => heard("SessionStart", { source: "startup" }),
    compact: () => heard("SessionStart", { source: "compact" }),
    prompt: () => heard("UserPromptSubmit", { prompt: "Go on." }),
    shell: (command) => call("Bash", { command }),
    web: () => call(webTool, { query: "news" }),
    stop: async () => (await send("Stop", { stop_hook_active: false }))?.reason,
  };
};

function cursor(project, conversation_id) {
  const send = sender("cursor", project, {
    conversation_id,
    cursor_version: "3.20.17",
    workspace_roots: [project.root],
  });
  const heard = async (event, more) => (await send(event, more)).additional_context ?? "";
  async function call(tool_name, tool_input) {
    // Anything but valid JSON would block the call.
    expect(await send("preToolUse", { tool_name, tool_input, cwd: "" })).toEqual({});
    return heard("postToolUse", { tool_name, tool_input, tool_output: "{}" });
  }
  return {
    start: () => heard("sessionStart", { session_id: conversation_id, is_background_agent: false }),
    compact: () => heard("preCompact", { trigger: "auto" }),
    prompt: () => heard("beforeSubmitPrompt", { prompt: "Go on.", attachments: [] }),
    shell: (command) => call("Shell", { command, cwd: "", timeout: 30_000 }),
    web: () => call("MCP:search", { query: "news" }),
    stop: async () => (await send("stop", { status: "completed", loop_count: 0 })).followup_message,
  };
}

function opencode(project, sessionID) {
  const nudges = [];
  const session = {
    get: async () => ({ data: { id: sessionID } }),
    messages: async () => ({ data: [] }),
    promptAsync: async ({ body }) => nudges.push(body.parts[0].text),
  };
  const hooks = createHooks(
    { client: { session, tui: { showToast: async () => {} } }, directory: project.root },
    project.machine,
  );
  async function call(tool, args) {
    const result = { output: "" };
    await hooks["tool.execute.before"]({ tool, sessionID }, { args });
    await hooks["tool.execute.after"]({ tool, sessionID }, result);
    return result.output;
  }
  return {
    start: async () => "",
    async compact() {
      const summary = { text: "" };
      await hooks["experimental.session.compacting"]({ sessionID }, { context: [] });
      await hooks["experimental.text.complete"]({ sessionID, messageID: "msg_summary" }, summary);
      return summary.text;
    },
    async prompt() {
      const parts = [{ id: "prt_1", messageID: "msg_1", sessionID, type: "text", text: "Go on." }];
      await hooks["chat.message"]({ sessionID }, { message: { agent: "build" }, parts });
      return parts[1]?.text ?? "";
    },
    shell: (command) => call("bash", { command }),
    web: () => call("webfetch", { url: "https://example.test" }),
    async stop() {
      const part = { type: "step-finish", reason: "stop", sessionID };
      await hooks.event({ event: { type: "message.part.updated", properties: { part } } });
      return nudges.pop();
    },
  };
}

/** Mastra Code is not here: its hooks deliver nothing, and its plugin is tested in the real host. */
export const players = {
  "claude-code": claudeStyle("claude-code", "WebSearch"),
  codex: claudeStyle("codex", "webrun"),
  codebuddy: claudeStyle("codebuddy", "WebSearch"),
  cursor,
  "opencode and kilo": opencode,
};
