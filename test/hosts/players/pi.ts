import { extend } from "../../../src/hosts/pi/plugin.ts";

export default function player(project, id) {
  const [handlers, sent] = [{}, []];
  const on = (name, handler) => Object.assign(handlers, { [name]: handler });
  extend({ on, sendMessage: ({ content }) => sent.push(content) }, project.machine);
  const header = { timestamp: new Date().toISOString() };
  const sessionManager = { getSessionId: () => id, getHeader: () => header, getEntries: () => [] };
  const fire = (name, event) =>
    handlers[name](event, { cwd: project.root, sessionManager, ui: { notify() {} } });
  async function call(toolName, input, structuredContent) {
    await fire("tool_call", { toolName, input });
    const result = await fire("tool_result", { toolName, input, content: [], structuredContent });
    await fire("turn_end", { toolResults: [result] });
    return result?.content[0].text ?? "";
  }
  return {
    start: async () => (await fire("session_start", { reason: "startup" })) ?? "",
    async compact() {
      await fire("session_compact", { willRetry: false });
      return sent.splice(0).join("");
    },
    async prompt(text, source = "interactive") {
      await fire("input", { text, source });
      return (await fire("before_agent_start", {}))?.message.content ?? "";
    },
    shell: (command) => call("bash", { command }, { exit_code: 0 }),
    fail: (command) => call("bash", { command }, { exit_code: 1 }),
    web: () => call("mcp__search", { query: "news" }),
    stop: async () =>
      (await fire("agent_before_settle", { outcome: "completed", entries: [] }))?.entries.at(-1).content,
  };
}
