import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SUBAGENT_TASK } from "../markers.mjs";
import { call } from "../model.mjs";
import { terminalSession } from "./terminal.mjs";

const environment = ({ model }) => ({
  COPILOT_OFFLINE: "true",
  COPILOT_AUTO_UPDATE: "false",
  COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
  COPILOT_PROVIDER_API_KEY: "dummy",
  COPILOT_PROVIDER_MAX_PROMPT_TOKENS: "200000",
  GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: "true",
  COPILOT_MODEL: "rig",
  // It takes seconds to unpack itself, so all worlds share one copy.
  XDG_CACHE_HOME: join(tmpdir(), "copilot-cache"),
});

/** Headless, with one process for each prompt. */
export const copilotCli = {
  host: "copilot-cli",
  can: ["work", "compact", "delegate", "gate", "yield", "headless"],
  lacks: ["summariser", "permission rules"],
  fullContext: 199_000,
  compactsInBackground: true,

  tools: ({ url, path }) => ({
    shell: (command) => call("bash", { command, description: "Run a command" }),
    read: (file) => call("view", { path: path(file) }),
    write: (file, file_text) => call("create", { path: path(file), file_text }),
    edit: (file, old_str, new_str) => call("edit", { path: path(file), old_str, new_str }),
    // Offline it offers no web tool.
    web: () => call("bash", { command: `curl -s ${url}/page`, description: "Fetch" }),
    skill: (skill) => call("skill", { skill }),
    mcp: () => call("rig-lookup", {}),
    ask: (message, labels) =>
      call("ask_user", {
        message,
        requestedSchema: { properties: { reply: { type: "string", enum: labels } } },
      }),
    subagent: () =>
      call("task", {
        name: "errand",
        description: "An errand",
        agent_type: "general-purpose",
        prompt: SUBAGENT_TASK,
        mode: "sync",
      }),
  }),

  open(context) {
    const { approved, resume, mcp, args, start, show } = context;
    const id = resume ?? randomUUID();
    const flags = [
      ...["--session-id", id, "--output-format", "json"],
      ...(approved ? ["--yolo"] : []),
      ...(mcp ? ["--additional-mcp-config", JSON.stringify({ mcpServers: { rig: mcp } })] : []),
      ...args,
    ];
    async function prompt(text) {
      const child = start("copilot", ["--prompt", text, ...flags], environment(context));
      child.endInput();
      child.onMessage(({ data }) => show(data?.error?.message, data?.message));
      await child.finished();
      show(child.stderr);
    }
    return { id: () => id, prompt, close() {} };
  },
};

/** Only the terminal has /clear, /fork and dialogs, shows a hook's message, and outlives an interrupt. */
export const copilotCliTerminal = {
  ...copilotCli,
  can: ["clear", "fork", "interrupt", "ask", "notify"],
  async open(context) {
    // Spelled so, it also trusts the folder.
    const env = { ...environment(context), COPILOT_ALLOW_ALL: "true" };
    const session = await terminalSession(context, {
      command: ["copilot", "--yolo", ...(context.fork ? ["--session-id", context.fork] : [])],
      env,
      ready: /commands/,
      question: /Copilot needs information/,
    });
    if (context.fork) await session.prompt("/fork");
    return { ...session, clear: () => session.prompt("/clear") };
  },
};
