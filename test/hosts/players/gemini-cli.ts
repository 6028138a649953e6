import { randomUUID } from "node:crypto";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { claudeStyle } from "../hooks.ts";

export default function player(project, id) {
  const { heard, send, transcript_path } = claudeStyle("gemini-cli", project, id, [
    "BeforeTool",
    "SessionStart",
  ]);
  async function call(tool_name, tool_input, tool_response = {}, meanwhile = undefined) {
    await heard("BeforeTool", { tool_name, tool_input });
    await meanwhile?.();
    return heard("AfterTool", { tool_name, tool_input, tool_response });
  }
  const run = (status) => (command, meanwhile) => {
    const llmContent = `<untrusted_context>\nOutput: (empty)\n${status}Process Group PGID: 7\n</untrusted_context>`;
    return call("run_shell_command", { command }, { llmContent, returnDisplay: "" }, meanwhile);
  };
  const history = [];
  async function log(row) {
    appendFileSync(transcript_path, `${JSON.stringify({ id: randomUUID(), type: "gemini", ...row })}\n`);
    return "";
  }
  return {
    call,
    async start() {
      await log({ type: "user", content: [{ text: "<session_context>" }] });
      return heard("SessionStart", { source: "startup" });
    },
    compact: () => log({ content: [{ text: "Got it. Thanks for the additional context!" }] }),
    replied: (input) => log({ content: "", tokens: { input } }),
    /** `typed` is what the person typed to get it, or null if a hook sent it. */
    async prompt(prompt, typed = prompt) {
      if (typed) history.push({ type: "user", message: typed });
      writeFileSync(join(project.base, "logs.json"), JSON.stringify(history));
      const context = await heard("BeforeAgent", { prompt });
      const displayContent = typed && typed !== prompt ? [{ text: typed }] : undefined;
      await log({ type: "user", content: [{ text: prompt }], displayContent });
      await log({ content: "" });
      return context;
    },
    shell: run(""),
    fail: run("Exit Code: 1\n"),
    denied: (command) => heard("BeforeTool", { tool_name: "run_shell_command", tool_input: { command } }),
    web: () => call("google_web_search", { query: "news" }),
    todo: (description) => call("write_todos", { todos: [{ description, status: "pending" }] }),
    stop: async () => JSON.parse((await send("AfterAgent", { stop_hook_active: false })) || "{}").reason,
  };
}
