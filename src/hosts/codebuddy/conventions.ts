import { type Conventions, once, repeatedly } from "../conventions.ts";

export const conventions: Conventions = {
  folders: [".codebuddy", ".codebuddy-plugin"],
  skillsDir: ".codebuddy/skills",
  hookFiles: [".codebuddy/settings.json", "hooks/hooks.json"],
  instructionFiles: ["CODEBUDDY.md", "AGENTS.md"],
  webTools: ["WebFetch", "WebSearch"],
  runsFrontMatterHooks: false,
  events: {
    SessionStart: once("stdout", "context"),
    UserPromptSubmit: repeatedly("stdout", "context", "reason"),
    UserPromptExpansion: repeatedly("stdout", "context"),
    PreToolUse: repeatedly("reason"),
    PostToolUse: repeatedly("context"),
    PostToolUseFailure: repeatedly(),
    SubagentStart: repeatedly(),
    SubagentStop: repeatedly("reason"),
    Stop: repeatedly("reason"),
    PreCompact: once("stdout"),
    PostCompact: once(),
    FileChanged: repeatedly(),
    TaskCreated: repeatedly(),
    TaskCompleted: repeatedly(),
    Notification: repeatedly(),
    SessionEnd: once(),
  },
};
