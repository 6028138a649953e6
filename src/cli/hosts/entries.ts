import { PlankeepError } from "../../error.ts";
import type { Register } from "../program.ts";
import { hostById } from "./choose.ts";

export const entryCommands: Register = (program, machine) => {
  function protocolOf(id: string) {
    const { name, protocol } = hostById(id);
    if (protocol) return protocol;
    throw new PlankeepError("usage", `${name} runs plankeep as a plugin.`, `Run \`plankeep install ${id}\`.`);
  }

  program
    .command("hook")
    .description("For hosts: answer one hook event from stdin")
    .argument("<host>", "claude-code, codex, cursor, codebuddy or mastra-code")
    .action(async (id: string) => {
      protocolOf(id);
      const { runHook } = await import("../entries/command.ts");
      await runHook(id, machine);
    });

  program
    .command("serve")
    .description("For hosts: answer hook events as a resident MCP server on stdio")
    .argument("<host>", "claude-code or codex")
    .action(async (id: string) => {
      const { serve } = await import("../entries/resident.ts");
      serve(protocolOf(id), machine);
    });
};
