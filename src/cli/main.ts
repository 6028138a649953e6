import { thisMachine } from "../machine.ts";
import { tuneForShortRun } from "./entries/short-run.ts";

tuneForShortRun();

const args = process.argv.slice(2);
const [command, host = "-"] = args;

// A hook has no time to spare for the command-line parser.
if (command === "hook" && args.length === 2 && !host.startsWith("-")) {
  import("./entries/command.ts").then(({ runHook }) => runHook([host], thisMachine()));
} else {
  import("./program.ts").then(({ runProgram }) => runProgram(args, thisMachine()));
}
