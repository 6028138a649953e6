import { existsSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { SUBAGENT_TASK } from "../markers.mjs";
import { call, questionOf } from "../model.mjs";
import { terminalSession } from "./terminal.mjs";

/** Gemini CLI takes these only from its settings, which an install has a part in too. */
function writeSettings({ world, mcp }) {
  const file = join(world.home, ".gemini/settings.json");
  const settings = {
    ...(existsSync(file) && JSON.parse(world.read(file))),
    security: { auth: { selectedType: "gemini-api-key" } },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    // After 30 calls it asks a model whether the agent is in a loop, and retries for minutes until that answers in JSON.
    model: { disableLoopDetection: true },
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

const transcriptOf = ({ home }, id) =>
  globSync(`.gemini/tmp/*/chats/*-${id.slice(0, 8)}.jsonl`, { cwd: home, absolute: true })[0];

/** Headless, with one process for each prompt. */
export const geminiCli = {
  host: "gemini-cli",
  can: ["work", "compact", "delegate", "fork", "gate", "yield", "notify", "headless"],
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
    ask: (question, labels) =>
      call("ask_user", { questions: [{ ...questionOf(question, labels), type: "choice" }] }),
    subagent: () => call("invoke_agent", { agent_name: "generalist", prompt: SUBAGENT_TASK }),
  }),

  open(context) {
    const { world, resume, fork, start, show } = context;
    writeSettings(context);
    let id = resume;
    return {
      id: () => id,
      async prompt(text) {
        const past = id ? ["--resume", id] : fork ? ["--session-file", transcriptOf(world, fork)] : [];
        const flags = ["--prompt", text, "--output-format", "stream-json", ...past];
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

/** Only the terminal has /clear and dialogs, and outlives an interrupt. */
export const geminiCliTerminal = {
  ...geminiCli,
  can: ["clear", "interrupt", "ask"],
  async open(context) {
    writeSettings(context);
    const command = ["gemini", ...flagsOf(context)];
    const session = await terminalSession(context, {
      command,
      env: environment(context),
      ready: /Type your message/,
      question: /Answer Questions/,
      proposal: /Ready to start implementation/,
    });
    return { ...session, clear: () => session.prompt("/clear") };
  },
};
