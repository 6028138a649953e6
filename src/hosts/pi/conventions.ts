import { type Conventions, repeatedly } from "../conventions.ts";

export const conventions: Conventions = {
  folders: [".pi"],
  skillsDir: ".pi/skills",
  hookFiles: [".pi/extensions/*.{js,ts}", ".pi/extensions/*/index.{js,ts}"],
  instructionFiles: ["AGENTS.md", "CLAUDE.md"],
  webTools: [],
  runsFrontMatterHooks: false,
  events: {
    before_agent_start: repeatedly("context"),
    tool_call: repeatedly("reason"),
    tool_result: repeatedly("context"),
  },
};
