import { createHooks } from "../../../src/hosts/opencode/plugin.ts";

export default function player(project, sessionID) {
  const nudges = [];
  const session = {
    get: async () => ({ data: { id: sessionID } }),
    messages: async () => ({ data: [] }),
    promptAsync: async ({ body }) => nudges.push(body.parts[0].text),
  };
  const client = { session, tui: { showToast: async () => {} } };
  const hooks = createHooks({ client, directory: project.root }, project.machine);
  async function call(tool, args, metadata) {
    const result = { output: "", metadata };
    await hooks["tool.execute.before"]({ tool, sessionID }, { args });
    await hooks["tool.execute.after"]({ tool, sessionID, args }, result);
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
    async prompt(text) {
      const parts = [{ id: "prt_1", messageID: "msg_1", sessionID, type: "text", text }];
      await hooks["chat.message"]({ sessionID }, { message: { agent: "build" }, parts });
      return parts[1]?.text ?? "";
    },
    shell: (command) => call("bash", { command }, { exit: 0 }),
    fail: (command) => call("bash", { command }, { exit: 1 }),
    web: () => call("webfetch", { url: "https://example.test" }),
    todo: (content) => call("todowrite", { todos: [{ content, status: "pending" }] }),
    async stop() {
      const part = { type: "step-finish", reason: "stop", sessionID };
      await hooks.event({ event: { type: "message.part.updated", properties: { part } } });
      return nudges.pop();
    },
  };
}
