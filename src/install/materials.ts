/** The skill and its typed commands, worded for where they will be installed. */
import { basename } from "node:path";
import skill from "../../skill/SKILL.md?raw";
import { AGENT_SIGNS } from "../hosts/agent-shell.ts";
import type { Materials } from "../hosts/setup.ts";

const COMMANDS = import.meta.glob("../../skill/commands/*.md", {
  query: "?raw",
  import: "default",
  eager: true,
});
/** The line for a skill that was installed alone. */
const NOT_FOUND = /^If `plankeep` is not found.*\n+/m;

/** `where` is a sentence on how to run the command. Hosts read each other's skills, so every skill has one. */
export function materialsFor(where: string, isOnPath: boolean): Materials {
  const commands = Object.entries(COMMANDS).map(([file, text]) => [
    basename(file, ".md"),
    isOnPath ? text : `${text}\n${where}\n`,
  ]);
  return {
    skill: skill.replace(NOT_FOUND, "").replace("## Method\n", () => `## Method\n\n${where}\n`),
    commands: Object.fromEntries(commands),
    agentSigns: AGENT_SIGNS,
  };
}
