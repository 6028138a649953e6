import { setTimeout as sleep } from "node:timers/promises";
import { call } from "../model.mjs";
import { QUIET, STREAM_FLAGS, sessionFlags, sharedTools, streamSession } from "./stream-json.mjs";
import { terminalSession } from "./terminal.mjs";

const environment = ({ model }) => ({
  ...QUIET,
  ANTHROPIC_BASE_URL: model.url,
  ANTHROPIC_API_KEY: "dummy",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
});

export const claudeCode = {
  host: "claude-code",
  can: [
    "work",
    "compact",
    "clear",
    "delegate",
    "gate",
    "yield",
    "interrupt",
    "ask",
    "plan",
    "notify",
    "headless",
  ],
  fullContext: 990_000,

  tools: (place) => ({
    ...sharedTools(place),
    // WebFetch insists on HTTPS, which the model server does not speak.
    web: () => call("WebSearch", { query: "release notes" }),
    // Late in a minute, the prompt could fall due within this very turn.
    schedule: (prompt) => async () => {
      const left = 60_000 - (Date.now() % 60_000);
      if (left < 4000) await sleep(left);
      return call("CronCreate", { cron: "* * * * *", prompt, recurring: false });
    },
  }),

  open(context) {
    const flags = [
      ...STREAM_FLAGS,
      ...(context.timed ? [] : ["--include-hook-events"]),
      ...(context.person ? ["--permission-prompt-tool", "stdio"] : []),
      ...sessionFlags(context),
    ];
    const child = context.start("claude", flags, environment(context));
    const session = streamSession(child, context);
    return { ...session, clear: () => session.prompt("/clear") };
  },
};

/** Only the terminal offers to clear the context as it accepts a plan. */
export const claudeCodeTerminal = {
  ...claudeCode,
  can: [],
  open(context) {
    const { world } = context;
    const known = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: ["dummy"] },
      projects: { [world.root]: { hasTrustDialogAccepted: true } },
    };
    world.write({ ".claude.json": JSON.stringify(known) }, world.home);
    const command = ["claude", ...sessionFlags(context)];
    return terminalSession(context, {
      command,
      env: environment(context),
      ready: /❯/,
      dialog: /Would you like to proceed/,
    });
  },
};
