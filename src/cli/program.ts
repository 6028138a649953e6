import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { isCommand } from "../actions/table.ts";
import { errorMessage, PlankeepError } from "../error.ts";
import { agentShell } from "../hosts/agent-shell.ts";
import type { Caller, Machine } from "../machine.ts";
import { approveCommand } from "./approve.ts";
import { refuseRepeatedOptions, withTextSetApart } from "./arguments.ts";
import { auditCommand } from "./audit.ts";
import { boardCommand } from "./board.ts";
import { evalCommand } from "./eval/index.ts";
import { hostCommands } from "./hosts/index.ts";
import { harmless, isTerminal } from "./output.ts";
import { planCommands } from "./plan/index.ts";
import { reciteCommand } from "./recite.ts";
import type { Register } from "./register.ts";

const COMMANDS: readonly Register[] = [
  ...planCommands,
  reciteCommand,
  approveCommand,
  boardCommand,
  auditCommand,
  evalCommand,
  ...hostCommands,
];

export async function runProgram(args: readonly string[], surroundings: Machine): Promise<void> {
  const machine = { ...surroundings, caller: callerOf(surroundings, args) };
  const program = new Command("plankeep")
    .description("Working memory for coding agents.")
    .version(version)
    .showHelpAfterError("Run with --help for usage.")
    .exitOverride();
  for (const register of COMMANDS) register(program, machine);
  refuseRepeatedOptions(program);
  try {
    if (!machine.cwd && isCommand(args[0])) throw folderIsGone();
    await program.parseAsync(withTextSetApart(args), { from: "user" });
  } catch (error) {
    process.exitCode = report(error);
  }
}

function callerOf(machine: Machine, typed: readonly string[]): Caller | undefined {
  return agentShell(machine) ?? (isTerminal() && process.stdin.isTTY ? { kind: "person", typed } : undefined);
}

function folderIsGone(): PlankeepError {
  return new PlankeepError(
    "no-folder",
    "The working folder has been removed.",
    "Change to the project's folder.",
  );
}

/** Prints a failure and gives the exit code for it. */
function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  process.stderr.write(harmless(`plankeep: ${errorMessage(error)}\n`));
  if (!(error instanceof PlankeepError)) return 1;
  process.stderr.write(harmless(`${error.fix}\n`));
  return error.code === "usage" ? 2 : 1;
}
