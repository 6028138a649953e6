import { print, printJson } from "./output.ts";
import type { Register } from "./register.ts";

export const reciteCommand: Register = (program, machine) => {
  program
    .command("recite")
    .description("Print what a hook would tell a fresh context now")
    .option("--plan <id>", "the plan to recite")
    .option("--json", "report as JSON")
    .action(async ({ plan, json }: { plan?: string; json?: boolean }) => {
      const { recitation } = await import("./recitation.ts");
      const text = await recitation(machine, plan);
      if (json) printJson({ text: text ?? "" });
      else if (text) print(text);
    });
};
