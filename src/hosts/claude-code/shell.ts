import type { Host } from "../host.ts";

export const shell: Host["shell"] = {
  conversation: "CLAUDE_CODE_SESSION_ID",
  signs: ["CLAUDECODE", "CLAUDE_CODE_EXECPATH", "AI_AGENT"],
};
