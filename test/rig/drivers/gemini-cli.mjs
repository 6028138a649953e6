import { existsSync } from "node:fs";
import { join } from "node:path";
import { SUBAGENT_TASK } from "../markers.mjs";
import { call } from "../model.mjs";
import { terminalSession } from "./terminal.mjs";

/** Gemini CLI takes these only from its settings, which an install has a part in too. */
function writeSettings({ world, mcp }) {
  const file = join(world.home, ".gemini/settings.json");
  const settings = {
    ...(existsSync(file) && JSON.parse(world.read(file))),
    security: { auth: { selectedType: "gemini-api-key" } },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    ...(mcp && { mcpServers: { rig: mcp } }),
  };
  world.write({ [file]: JSON.stringify(settings) });
}

const environment = ({ model }) => ({
  GEMINI_API_KEY: "dummy",
  GOOGLE_GEMINI_BASE_URL: model.url,
  GEMINI_CLI_TRUST_WORKSPACE: "true",
  // Or it starts a second Node, with more memory.
  GEMINI_CLI_NO_RELAUNCH: "true",
});

const flagsOf = ({ approved, args }) => [
  "--model",
  "gemini-2.5-pro",
  ...(approved ? ["--yolo"] : []),
  ...args,
];

/** Headless, with one process for each prompt. */
export const geminiCli = {
  host: "gemini-cli",
  can: ["work", "compact", "delegate", "gate", "notify", "headless"],
  lacks: ["subagent start", "summariser"],
  fullContext: 990_000,

  tools: ({ path }) => ({
    shell: (command) => call("run_shell_command", { command }),
    read: (file) => call("read_file", { file_path: path(file) }),
    write: (file, content) => call("write_file", { file_path: path(file), content }),
    edit: (file, old_string, new_string) =>
      call("replace", { file_path: path(file), instruction: "Edit", old_string, new_string }),
    web: () => call("google_web_search", { query: "web search" }),
    skill: (name) => call("activate_skill", { name }),
    mcp: () => call("mcp_rig_lookup", {}),
    subagent: () => call("invoke_agent", { agent_name: "generalist", prompt: SUBAGENT_TASK }),
  }),

  open(context) {
    const { resume, start, show } = context;
    writeSettings(context);
    let id = resume;
    return {
      id: () => id,
      async prompt(text) {
        const flags = ["--prompt", text, "--output-format", "stream-json", ...(id ? ["--resume", id] : [])];
        const child = start("gemini", [...flags, ...flagsOf(context)], environment(context));
        child.endInput();
        child.onMessage((message) => {
          id = message.session_id ?? id;
          show(message.error?.message, message.message);
        });
        await child.finished();
        show(child.stderr);
      },
      close() {},
    };
  },
};

/** Only the terminal has /clear. */
export const geminiCliTerminal = {
  ...geminiCli,
  can: ["clear"],
  async open(context) {
    writeSettings(context);
    const command = ["gemini", ...flagsOf(context)];
    const session = await terminalSession(context, {
      command,
      env: environment(context),
      ready: /Type your message/,
    });
    return { ...session, clear: () => session.prompt("/clear") };
  },
};
