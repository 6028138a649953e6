import { call } from "../model.mjs";
import { QUIET, sharedTools, streamFlags, streamSession } from "./stream-json.mjs";

export const codebuddy = {
  host: "codebuddy",
  fullContext: 195_000,

  tools: (place) => ({
    ...sharedTools(place),
    // WebFetch refuses loopback addresses. WebSearch asks the provider, which here is the model server.
    web: () => call("WebSearch", { query: "release notes", mode: "lite" }),
    mcp: () => call("mcp__rig__lookup", {}),
  }),

  open(context) {
    const { world, model } = context;
    // The file is shared by the home's conversations, so each finds its own model through the environment.
    const entry = {
      id: "rig",
      name: "rig",
      vendor: "rig",
      apiKey: "dummy",
      // biome-ignore lint/suspicious/noTemplateCurlyInString: CodeBuddy expands it
      url: "${RIG_MODEL_URL}",
      maxInputTokens: 200_000,
      maxOutputTokens: 8192,
      supportsToolCall: true,
    };
    world.write({ ".codebuddy/models.json": JSON.stringify({ models: [entry] }) }, world.home);
    const child = context.start("codebuddy", ["--model", "rig", ...streamFlags(context)], {
      ...QUIET,
      RIG_MODEL_URL: `${model.url}/v1/chat/completions`,
      CODEBUDDY_API_KEY: "dummy",
      CODEBUDDY_BASE_URL: model.url,
      CODEBUDDY_SKIP_BUILTIN_MARKETPLACE: "1",
    });
    return streamSession(child, context.show);
  },
};
