import { runAction } from "../../actions/run.ts";
import { PlankeepError } from "../../error.ts";
import { output, printJson, printPainted } from "../output.ts";
import type { Register } from "../register.ts";
import { planCommand, printResult, printUpdate } from "./command.ts";

export const choosing: Register = (program, machine) => {
  planCommand(program, "list", "List the project's plans", ["list --all"])
    .option("--all", "include archived plans")
    .action(async (options) => {
      const listing = await runAction(machine, "list", options);
      if (options.json) printJson(listing.plans);
      else printPainted((await import("./list.ts")).listLines(output(machine.env), listing, options.all));
    });

  planCommand(program, "use", "Switch to another plan: one of ours, an archived one, or another tool's", [
    "use root",
    "use specs/001-export/tasks.md",
  ])
    .argument("[id]", "a plan's id, as `list` shows it, or its path")
    .action(async (id, options) =>
      printUpdate(options, await runAction(machine, "use", { plan: id ?? options.plan })),
    );

  planCommand(program, "archive", "Move a plan to .planning/archive, where search still finds it", [
    "archive",
    "archive root",
  ])
    .argument("[id]", "a plan's id, as `list` shows it")
    .action(async (id, options) => {
      const archived = await runAction(machine, "archive", { plan: id ?? options.plan });
      printResult(
        options,
        archived,
        ({ path, finished }) => `Moved the plan to ${path}.${finished ? "" : " It was not finished."}`,
      );
    });

  planCommand(program, "gate", "Keep the agent going while unblocked work remains", ["gate on"])
    .argument("[state]", "on or off; without it, says which it is")
    .action(async (state, options) => {
      const result = await runAction(machine, "gate", { ...options, on: isOn(state) });
      printResult(options, result, ({ gate }) => `The gate is ${gate ? "on" : "off"}.`);
    });
};

function isOn(state: string | undefined): boolean | undefined {
  if (state === undefined) return undefined;
  if (state === "on" || state === "off") return state === "on";
  const fix = "Run `plankeep gate on` or `plankeep gate off`.";
  throw new PlankeepError("usage", `The gate cannot be ${JSON.stringify(state)}.`, fix);
}
