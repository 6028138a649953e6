import { call } from "../model.mjs";
import { terminalSession } from "./terminal.mjs";

const MODEL = "rig/scripted";
const QUIET = { MASTRA_OFFLINE: "1", MASTRA_TELEMETRY_DISABLED: "1", MASTRACODE_DISABLE_UPDATE_CHECK: "1" };

/** Mastra Code takes these only from files, so they are written just before each start. */
function writeSettings({ world, model, mcp }) {
  const settings = {
    onboarding: { skippedAt: "2025-01-01T00:00:00Z", version: 1, quietModePreferenceSelected: true },
    customProviders: [{ name: "rig", url: `${model.url}/v1`, apiKey: "dummy", models: ["scripted"] }],
    models: {
      modeDefaults: { build: MODEL, plan: MODEL, fast: MODEL },
      omModelOverride: MODEL,
      // Its form of compaction downloads an embedding model, so it must never begin.
      omObservationThreshold: 10_000_000,
    },
  };
  world.write({ ".local/share/mastracode/settings.json": JSON.stringify(settings) }, world.home);
  if (mcp) world.write({ ".mastracode/mcp.json": JSON.stringify({ mcpServers: { rig: mcp } }) }, world.home);
}

/** Headless, with one process for each prompt. */
export const mastraCode = {
  host: "mastra-code",
  can: ["headless"],

  // With a custom provider there is no web tool and no subagent.
  tools: () => ({
    shell: (command) => call("execute_command", { command }),
    read: (path) => call("view", { path }),
    write: (path, content) => call("write_file", { path, content }),
    edit: (path, old_string, new_string) => call("string_replace_lsp", { path, old_string, new_string }),
    skill: (name) => call("skill", { name }),
    mcp: () => call("rig_lookup", {}),
  }),

  open(context) {
    const { resume, fork, args, start, show } = context;
    let id = resume;
    return {
      id: () => id,
      async prompt(text) {
        writeSettings(context);
        const fresh = fork ? ["--thread", fork, "--clone-thread"] : [];
        const flags = ["--prompt", text, "--output", "jsonl", ...(id ? ["--thread", id] : fresh), ...args];
        const child = start("mastracode", flags, QUIET);
        child.endInput();
        const result = await child.next(({ type }) => type === "result");
        await child.finished();
        id = result.threadId;
        show(result.error?.message, child.stderr);
      },
      close() {},
    };
  },
};

/** Only the terminal fires the start, prompt and stop hooks. It opens on the project's last thread. */
export const mastraCodeTerminal = {
  ...mastraCode,
  can: ["notify"],
  async open(context) {
    writeSettings(context);
    const command = ["mastracode", ...context.args];
    const session = await terminalSession(context, { command, env: QUIET, ready: /scripted/ });
    return { ...session, clear: () => session.prompt("/new") };
  },
};
