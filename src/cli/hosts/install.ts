import { Option } from "commander";
import type { Register } from "../register.ts";
import { HOST_IDS } from "./choose.ts";
import type { InstallOptions } from "./install-run.ts";

export const installCommands: Register = (program, machine) => {
  const declare = (name: string, description: string, which: string) =>
    program
      .command(name)
      .description(description)
      .argument("[host...]", `${HOST_IDS} (default: ${which})`)
      .option("--project", "for this project only, and not for the user")
      .option("--dry-run", "show what would change, and change nothing")
      .option("--json", "report as JSON");

  declare("install", "Set up the skill and hooks in your agent hosts", "those found")
    .addOption(new Option("--runtime <name>", "what runs command hooks").choices(["node", "bun"]))
    .addOption(
      new Option("--entry <kind>", "how hooks reach plankeep (default: the fastest that works)").choices([
        "resident",
        "command",
      ]),
    )
    .action(async (ids: string[], options: InstallOptions) => {
      const { install } = await import("./install-run.ts");
      install(machine, ids, options);
    });

  declare("uninstall", "Take plankeep out of your agent hosts, leaving plans alone", "all")
    .option("--purge", "also erase your kept prompts, approvals and undo history")
    .action(async (ids: string[], options: InstallOptions) => {
      const { uninstall } = await import("./install-run.ts");
      uninstall(machine, ids, options);
    });
};
