import { join } from "node:path";
import type { Host } from "../host.ts";
import { conventions } from "./conventions.ts";
import { headless } from "./headless.ts";
import { protocol } from "./protocol.ts";
import { diagnose, setup } from "./setup.ts";

export const claudeCode: Host = {
  id: "claude-code",
  name: "Claude Code",
  program: "claude",
  conventions,
  shell: {
    conversation: "CLAUDE_CODE_SESSION_ID",
    signs: ["CLAUDECODE", "CLAUDE_CODE_EXECPATH", "AI_AGENT"],
  },
  headless,
  extendsPath: true,
  userDir: ({ env, home }) => env.CLAUDE_CONFIG_DIR || join(home, ".claude"),
  protocol,
  setup,
  diagnose,
};
