import { runAction } from "../../actions/run.ts";
import { output, print, printJson, printPainted } from "../output.ts";
import { type PlanCommand, printResult } from "./command.ts";

export const reporting = {
  status: {
    summary: "Show progress at a glance",
    examples: ["status --all", "status --file docs/plan.md --json"],
    options: {
      "--all": "show the tasks of every phase",
      "--file <file>": "read this file instead of the project's plan",
    },
    async run(machine, _, options) {
      const status = await runAction(machine, "status", {
        ...options,
        all: Boolean(options.all || options.json),
      });
      if (options.json) printJson(status);
      else printPainted((await import("./status.ts")).statusLines(output(machine.env), status, options.all));
    },
  },
  resume: {
    summary: "Print all that a fresh context needs to continue a plan",
    examples: ["resume"],
    run: async (machine, _, options) =>
      printResult(options, await runAction(machine, "resume", options), ({ text }) => text),
  },
  log: {
    summary: "Show what happened and why, with time, branch and commit",
    examples: ["log --limit 50"],
    options: { "--limit <count>": "how many entries to show (default: 20)" },
    async run(machine, _, options) {
      const log = await runAction(machine, "log", options);
      if (options.json) printJson(log);
      else printPainted((await import("./log.ts")).logLines(output(machine.env), log));
    },
  },
  search: {
    summary: "Search the goals, tasks, notes, findings and logs of every plan",
    examples: ["search token bucket"],
    operands: { "<words...>": "words that must all be in one entry, in any letter case" },
    options: { "--limit <count>": "how many matches to show (default: 20)" },
    async run(machine, words, options) {
      const found = await runAction(machine, "search", { ...options, words });
      printResult(options, found, (await import("./search.ts")).searchText);
    },
  },
  statusline: {
    summary: "Print one line for a host's status bar",
    examples: ["statusline"],
    run: async (machine, _, options) => (await import("./statusline.ts")).printStatusline(machine, options),
  },
  recite: {
    summary: "Print what a hook would tell a fresh context now",
    examples: ["recite --brief"],
    options: { "--brief": "print what it would be told after compaction" },
    async run(machine, _, options) {
      const { text } = await runAction(machine, "recite", options);
      if (options.json) printJson({ text });
      else if (text) print(text);
    },
  },
} satisfies Record<string, PlanCommand>;
