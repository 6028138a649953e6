import { runAction } from "../actions/run.ts";
import { print, printJson } from "./output.ts";
import { planCommand, printResult } from "./plan/command.ts";
import type { Register } from "./register.ts";

export const reciteCommand: Register = (program, machine) => {
  planCommand(program, "recite", "Print what a hook would tell a fresh context now", ["recite --brief"])
    .option("--brief", "print what it would be told after compaction")
    .action(async (options) => {
      const { text } = await runAction(machine, "recite", options);
      if (options.json) printJson({ text });
      else if (text) print(text);
    });

  planCommand(program, "forget", "Erase the prompts that plankeep has kept", ["forget"]).action(
    async (options) =>
      printResult(options, await runAction(machine, "forget", options), ({ summary }) => summary),
  );
};
