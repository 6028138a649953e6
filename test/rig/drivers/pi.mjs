import { call } from "../model.mjs";

/** One process for the conversation, over its RPC protocol. */
export const pi = {
  host: "pi",
  can: ["work", "compact", "clear", "fork", "gate", "yield", "interrupt", "notify", "headless"],
  lacks: ["summariser"],
  fullContext: 199_000,

  // It has no web tool and no subagent, and a skill is a file to read.
  tools: ({ url }) => ({
    shell: (command) => call("bash", { command }),
    read: (path) => call("read", { path }),
    write: (path, content) => call("write", { path, content }),
    edit: (path, oldText, newText) => call("edit", { path, edits: [{ oldText, newText }] }),
    web: () => call("bash", { command: `curl -s ${url}/page` }),
  }),

  async open({ world, model, resume, fork, args, start, show }) {
    const models = [{ id: "scripted", contextWindow: 200_000 }];
    const rig = { baseUrl: `${model.url}/v1`, api: "openai-completions", apiKey: "dummy", models };
    const files = {
      ".pi/agent/models.json": JSON.stringify({ providers: { rig } }),
      // By default it keeps more through a compaction than a test's whole conversation.
      ".pi/agent/settings.json": JSON.stringify({ compaction: { keepRecentTokens: 1 } }),
    };
    world.write(files, world.home);
    const child = start("pi", [
      ...["--offline", "--approve", "--mode", "rpc", "--provider", "rig", "--model", "scripted"],
      ...(resume ? ["--session", resume] : []),
      ...(fork ? ["--fork", fork] : []),
      ...args,
    ]);
    child.onMessage(({ type, message, error }) => {
      if (type === "extension_ui_request") show(message);
      if (type === "extension_error") show(`Extension error: ${error}`);
      if (type === "message_end") show(message.errorMessage);
    });

    async function ask(type, more) {
      child.send({ type, ...more });
      const { success, error, data } = await child.next(({ command }) => command === type);
      if (!success) throw child.failure(`refused ${type}: ${error}`);
      return data;
    }
    const currentId = async () => (await ask("get_state")).sessionId;
    let id = await currentId();

    return {
      id: () => id,
      async prompt(message) {
        await Promise.all([child.next(({ type }) => type === "agent_settled"), ask("prompt", { message })]);
      },
      compact: () => ask("compact"),
      async clear() {
        await ask("new_session");
        id = await currentId();
      },
      interrupt: () => child.send({ type: "abort" }),
      close: () => child.close(),
    };
  },
};
