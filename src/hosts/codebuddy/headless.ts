import { headless as claudeCode } from "../claude-code/headless.ts";
import type { Headless } from "../headless.ts";

/** CodeBuddy takes Claude Code's arguments and prints its events. */
export const headless: Headless = {
  args: claudeCode.args,
  variables: () => ["CODEBUDDY_API_KEY", "CODEBUDDY_AUTH_TOKEN", "CODEBUDDY_BASE_URL"],
  env: {
    CODEBUDDY_SKIP_BUILTIN_MARKETPLACE: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_TELEMETRY: "1",
  },
  read(stdout) {
    const transcript = claudeCode.read(stdout);
    // 2.192.0 reports a cost of 0 for a model whose price it does not know.
    return { ...transcript, costUsd: transcript.costUsd || undefined };
  },
};
