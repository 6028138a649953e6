import type { Register } from "../register.ts";

export const entryCommands: Register = (program, machine) => {
  program
    .command("hook")
    .description("For hosts: answer one hook event from stdin")
    .argument("<host>", "the host's id")
    .action(async (host: string) => (await import("../entries/command.ts")).runHook([host], machine));

  program
    .command("serve")
    .description("For hosts: answer hook events as a resident MCP server on stdio")
    .argument("<host>", "the host's id")
    .action(async (host: string) => (await import("../entries/resident.ts")).serve([host], machine));
};
