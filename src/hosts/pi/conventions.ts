import type { Conventions } from "../conventions.ts";

export const conventions: Conventions = {
  folders: [".pi"],
  skillsDir: ".pi/skills",
  hookFiles: [".pi/extensions/*.{js,ts}"],
  instructionFiles: ["AGENTS.md", "CLAUDE.md"],
  webTools: [],
  runsFrontMatterHooks: false,
  events: {},
};
