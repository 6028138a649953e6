import { call } from "../model.mjs";
import { QUIET, sharedTools, streamFlags, streamSession } from "./stream-json.mjs";

export const claudeCode = {
  host: "claude-code",
  fullContext: 990_000,

  tools: (place) => ({
    ...sharedTools(place),
    // WebFetch insists on HTTPS, which the model server does not speak.
    web: () => call("WebSearch", { query: "release notes" }),
    mcp: () => call("mcp__rig__lookup", {}),
  }),

  open(context) {
    const child = context.start("claude", ["--include-hook-events", ...streamFlags(context)], {
      ...QUIET,
      ANTHROPIC_BASE_URL: context.model.url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    });
    const session = streamSession(child, context.show);
    return { ...session, clear: () => session.prompt("/clear") };
  },
};
