import { identified } from "../actions/claims.ts";
import { readCommandLine } from "../actions/table.ts";
import { errorMessage, PlankeepError } from "../error.ts";
import { agentShell } from "../hosts/agent-shell.ts";
import type { Caller, Machine } from "../machine.ts";
import { harmless, isTerminal } from "./output.ts";
import { fits, readOptions } from "./plan/command.ts";
import { PLAN_COMMANDS } from "./plan/index.ts";

export async function runProgram(args: readonly string[], surroundings: Machine): Promise<void> {
  const machine = { ...surroundings, caller: callerOf(surroundings, args) };
  const line = readCommandLine(args);
  const command = line && PLAN_COMMANDS.get(line.name);
  try {
    if (line && !line.help && !machine.cwd) throw folderIsGone();
    // Agents run these many times a task, and the full parser would add a fifth to each.
    if (command && fits(command, line))
      await command.run(machine, line.positionals, readOptions(command, line));
    else await (await import("./parser.ts")).parseAndRun(args, machine);
  } catch (error) {
    process.exitCode = report(error);
  }
}

function callerOf(machine: Machine, typed: readonly string[]): Caller | undefined {
  const agent = agentShell(machine);
  if (agent) return identified(machine, agent, typed);
  return isTerminal() && process.stdin.isTTY ? { kind: "person", typed } : undefined;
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
  process.stderr.write(harmless(`plankeep: ${errorMessage(error)}\n`));
  if (!(error instanceof PlankeepError)) return 1;
  process.stderr.write(harmless(`${error.fix}\n`));
  return error.code === "usage" ? 2 : 1;
}
