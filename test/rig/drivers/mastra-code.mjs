import { call } from "../model.mjs";

const MODEL = "rig/scripted";
const QUIET = { MASTRA_OFFLINE: "1", MASTRA_TELEMETRY_DISABLED: "1", MASTRACODE_DISABLE_UPDATE_CHECK: "1" };

/** Mastra Code takes these only from files, so a world holds one such conversation at a time. */
function writeSettings({ world, model, mcp }) {
  const settings = {
    onboarding: { skippedAt: "2025-01-01T00:00:00Z", version: 1, quietModePreferenceSelected: true },
    customProviders: [{ name: "rig", url: `${model.url}/v1`, apiKey: "dummy", models: ["scripted"] }],
    models: { modeDefaults: { build: MODEL, plan: MODEL, fast: MODEL }, omModelOverride: MODEL },
  };
  world.write({ ".local/share/mastracode/settings.json": JSON.stringify(settings) }, world.home);
  if (mcp) world.write({ ".mastracode/mcp.json": JSON.stringify({ mcpServers: { rig: mcp } }) }, world.home);
}

/** One process for each prompt. */
function headless(context) {
  const { approved, resume, args, start, show } = context;
  let id = resume;
  return {
    id: () => id,
    async prompt(text) {
      writeSettings(context);
      const flags = [
        "--permission-mode",
        approved === true ? "auto" : "deny",
        ...(id ? ["--thread", id] : []),
      ];
      const child = start("mastracode", ["--prompt", text, "--output", "jsonl", ...flags, ...args], QUIET);
      child.endInput();
      const result = await child.next(({ type }) => type === "result");
      await child.finished();
      id = result.threadId;
      show(result.error?.message, child.stderr);
    },
    close() {},
  };
}

/** With a custom provider there is no web tool and no subagent. */
const tools = () => ({
  shell: (command) => call("execute_command", { command }),
  read: (path) => call("view", { path }),
  write: (path, content) => call("write_file", { path, content }),
  edit: (path, old_string, new_string) => call("string_replace_lsp", { path, old_string, new_string }),
  skill: (name) => call("skill", { name }),
  mcp: () => call("rig_lookup", {}),
});

export const mastraCode = { host: "mastra-code", tools, open: headless };
