import { type Conventions, once, repeatedly } from "../conventions.ts";

export const conventions: Conventions = {
  folders: [".gemini"],
  skillsDir: ".gemini/skills",
  hookFiles: [".gemini/settings.json"],
  instructionFiles: ["GEMINI.md"],
  webTools: ["web_fetch", "google_web_search"],
  runsFrontMatterHooks: false,
  events: {
    SessionStart: once("context"),
    SessionEnd: once(),
    BeforeAgent: repeatedly("context"),
    AfterAgent: repeatedly("reason"),
    BeforeTool: repeatedly("reason"),
    AfterTool: repeatedly("context", "reason"),
    PreCompress: repeatedly(),
    Notification: repeatedly(),
  },
  otherEvents: ["BeforeModel", "AfterModel", "BeforeToolSelection"],
};
