import { type Conventions, once, repeatedly } from "../conventions.ts";

export const conventions: Conventions = {
  folders: [".mastracode"],
  skillsDir: ".mastracode/skills",
  hookFiles: [".mastracode/hooks.json"],
  instructionFiles: ["AGENTS.md", "CLAUDE.md"],
  plugins: { config: "plugins/plugins.json" },
  webTools: ["web_search", "web_extract"],
  runsFrontMatterHooks: false,
  events: {
    SessionStart: once(),
    SessionEnd: once(),
    UserPromptSubmit: repeatedly(),
    PreToolUse: repeatedly("reason"),
    PostToolUse: repeatedly(),
    Stop: repeatedly(),
    AgentStart: repeatedly(),
    AgentEnd: repeatedly(),
    Notification: repeatedly(),
    PermissionRequest: repeatedly(),
    PermissionResult: repeatedly(),
    Interrupt: repeatedly(),
    SubagentStart: repeatedly(),
    SubagentEnd: repeatedly(),
  },
};
