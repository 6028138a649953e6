import { type Conventions, once, repeatedly } from "../conventions.ts";

export const conventions: Conventions = {
  folders: [".opencode"],
  skillsDir: ".opencode/skills",
  hookFiles: [".opencode/plugins/*.{js,ts}", ".opencode/plugin/*.{js,ts}"],
  instructionFiles: ["AGENTS.md"],
  plugins: { api: "@opencode-ai/plugin", config: "opencode.{json,jsonc}" },
  webTools: ["webfetch", "websearch"],
  runsFrontMatterHooks: false,
  events: {
    "chat.message": repeatedly("context"),
    "command.execute.before": repeatedly("context"),
    "tool.execute.before": repeatedly("reason"),
    "tool.execute.after": repeatedly("context"),
    "experimental.chat.messages.transform": repeatedly("context"),
    "experimental.chat.system.transform": repeatedly("context"),
    "experimental.session.compacting": once("context"),
    "experimental.text.complete": repeatedly("context"),
    "shell.env": repeatedly(),
    event: repeatedly(),
  },
};
