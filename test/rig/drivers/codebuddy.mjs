import { call } from "../model.mjs";
import { QUIET, STREAM_FLAGS, sessionFlags, sharedTools, streamSession } from "./stream-json.mjs";
import { terminalSession } from "./terminal.mjs";

const MODEL = {
  id: "rig",
  name: "rig",
  vendor: "rig",
  apiKey: "dummy",
  // The file is shared by the home's conversations, so each finds its own model through the environment.
  // biome-ignore lint/suspicious/noTemplateCurlyInString: CodeBuddy expands it
  url: "${RIG_MODEL_URL}",
  maxInputTokens: 200_000,
  maxOutputTokens: 8192,
  supportsToolCall: true,
};

function prepare(context) {
  const { world, model } = context;
  world.write({ ".codebuddy/models.json": JSON.stringify({ models: [MODEL] }) }, world.home);
  const env = {
    ...QUIET,
    RIG_MODEL_URL: `${model.url}/v1/chat/completions`,
    CODEBUDDY_API_KEY: "dummy",
    CODEBUDDY_BASE_URL: model.url,
    CODEBUDDY_SKIP_BUILTIN_MARKETPLACE: "1",
  };
  return { env, flags: ["--model", MODEL.id, ...sessionFlags(context)] };
}

export const codebuddy = {
  host: "codebuddy",
  can: ["work", "compact", "delegate", "gate", "plan", "headless"],
  lacks: ["subagent start"],
  fullContext: 195_000,
  hasCompactionCooldown: true,

  tools: (place) => ({
    ...sharedTools(place),
    // Hooks see this call, but CodeBuddy refuses to fetch from loopback, so the page never arrives.
    web: () => call("WebFetch", { url: `${place.url}/page`, prompt: "What does it say?" }),
  }),

  open(context) {
    const { env, flags } = prepare(context);
    return streamSession(context.start("codebuddy", [...STREAM_FLAGS, ...flags], env), context);
  },
};

/** Only the terminal has /clear, and shows a hook's `systemMessage`. */
export const codebuddyTerminal = {
  ...codebuddy,
  can: ["clear", "notify"],
  async open(context) {
    const { env, flags } = prepare(context);
    const trust = JSON.stringify({ trustedDirectories: [context.world.root] });
    const command = ["codebuddy", "--settings", trust, ...flags];
    const session = await terminalSession(context, { command, env, ready: /for shortcuts/ });
    return { ...session, compact: () => session.prompt("/compact"), clear: () => session.prompt("/clear") };
  },
};
