import { runAction } from "../../actions/run.ts";
import type { Register } from "../register.ts";
import { planCommand, printUpdate } from "./command.ts";

export const rearranging: Register = (program, machine) => {
  planCommand(program, "undo", "Take back the last command's change; repeat it to go further back", [
    "undo",
  ]).action(async (options) => printUpdate(options, await runAction(machine, "undo", options)));
};
