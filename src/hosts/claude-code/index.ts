import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";
import { headless } from "./headless.ts";

export const claudeCode: Host = {
  id: "claude-code",
  name: "Claude Code",
  program: "claude",
  conventions,
  shell: { conversation: "CLAUDE_CODE_SESSION_ID", signs: ["CLAUDECODE"] },
  headless,
};
