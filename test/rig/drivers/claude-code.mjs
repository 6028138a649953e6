import { call } from "../model.mjs";
import { QUIET, STREAM_FLAGS, sessionFlags, sharedTools, streamSession } from "./stream-json.mjs";

export const claudeCode = {
  host: "claude-code",
  fullContext: 990_000,

  tools: (place) => ({
    ...sharedTools(place),
    // WebFetch insists on HTTPS, which the model server does not speak.
    web: () => call("WebSearch", { query: "release notes" }),
    schedule: (prompt) => call("CronCreate", { cron: "* * * * *", prompt, recurring: false }),
  }),

  open(context) {
    const flags = [
      ...STREAM_FLAGS,
      ...(context.timed ? [] : ["--include-hook-events"]),
      ...(context.person ? ["--permission-prompt-tool", "stdio"] : []),
      ...sessionFlags(context),
    ];
    const child = context.start("claude", flags, {
      ...QUIET,
      ANTHROPIC_BASE_URL: context.model.url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    });
    const session = streamSession(child, context);
    return { ...session, clear: () => session.prompt("/clear") };
  },
};
