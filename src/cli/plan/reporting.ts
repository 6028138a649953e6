import { runAction } from "../../actions/run.ts";
import { output, printJson, printPainted } from "../output.ts";
import type { Register } from "../register.ts";
import { planCommand, positiveCount, printResult } from "./command.ts";

export const reporting: Register = (program, machine) => {
  planCommand(program, "status", "Show progress at a glance", [
    "status --all",
    "status --file docs/plan.md --json",
  ])
    .option("--all", "show the tasks of every phase")
    .option("--file <file>", "read this file instead of the project's plan")
    .action(async (options) => {
      const status = await runAction(machine, "status", {
        ...options,
        all: Boolean(options.all || options.json),
      });
      if (options.json) printJson(status);
      else printPainted((await import("./status.ts")).statusLines(output(machine.env), status, options.all));
    });

  planCommand(program, "resume", "Print all that a fresh context needs to continue a plan", [
    "resume",
  ]).action(async (options) =>
    printResult(options, await runAction(machine, "resume", options), ({ text }) => text),
  );

  planCommand(program, "log", "Show what happened and why, with time, branch and commit", ["log --limit 50"])
    .option("--limit <count>", "how many entries to show", positiveCount, 20)
    .action(async (options) => {
      const log = await runAction(machine, "log", options);
      if (options.json) printJson(log);
      else printPainted((await import("./log.ts")).logLines(output(machine.env), log));
    });

  planCommand(program, "search", "Search the goals, tasks, notes, findings and logs of every plan", [
    "search token bucket",
  ])
    .argument("<words...>", "words that must all be in one entry, in any letter case")
    .option("--limit <count>", "how many matches to show", positiveCount, 20)
    .action(async (words, options) => {
      const found = await runAction(machine, "search", { ...options, words });
      printResult(options, found, (await import("./search.ts")).searchText);
    });

  planCommand(program, "statusline", "Print one line for a host's status bar", ["statusline"]).action(
    async (options) => (await import("./statusline.ts")).printStatusline(machine, options),
  );
};
