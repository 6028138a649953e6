import { type Conventions, once, repeatedly } from "../conventions.ts";

export const conventions: Conventions = {
  folders: [".github", ".copilot"],
  skillsDir: ".github/skills",
  hookFiles: [".github/hooks/*.json", ".copilot/hooks/*.json"],
  instructionFiles: ["AGENTS.md", ".github/copilot-instructions.md"],
  webTools: ["web_fetch", "web_search"],
  runsFrontMatterHooks: false,
  events: {
    sessionStart: once("context"),
    sessionEnd: once(),
    userPromptSubmitted: repeatedly("context"),
    preToolUse: repeatedly("context", "reason"),
    postToolUse: repeatedly("context"),
    postToolUseFailure: repeatedly("context"),
    subagentStart: repeatedly("context"),
    preCompact: once(),
    agentStop: repeatedly("reason"),
  },
  // It takes Claude Code's names too.
  otherEvents: [
    "subagentStop errorOccurred notification permissionRequest",
    "SessionStart SessionEnd UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure PreCompact Stop",
    "SubagentStart SubagentStop ErrorOccurred Notification PermissionRequest",
  ].flatMap((names) => names.split(" ")),
};
