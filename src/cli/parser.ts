/** The full parser. It runs the commands that are not about a plan, and words all help and all wrong usage. */
import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { readCommandLine } from "../actions/table.ts";
import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { approveCommand } from "./approve.ts";
import { auditCommand } from "./audit.ts";
import { boardCommand } from "./board.ts";
import { evalCommand } from "./eval/index.ts";
import { hostCommands } from "./hosts/index.ts";
import { print } from "./output.ts";
import { givenTwice, optionsOf } from "./plan/command.ts";
import { PLAN_COMMANDS } from "./plan/index.ts";
import type { Register } from "./register.ts";

const COMMANDS: readonly Register[] = [
  describePlanCommands,
  approveCommand,
  boardCommand,
  auditCommand,
  evalCommand,
  ...hostCommands,
];

export async function parseAndRun(args: readonly string[], machine: Machine): Promise<void> {
  const program = new Command("plankeep")
    .description("Working memory for coding agents.")
    .version(version)
    .configureOutput({ writeOut: (text) => print(text.trimEnd()) })
    .showHelpAfterError("Run with --help for usage.")
    .exitOverride();
  for (const register of COMMANDS) register(program, machine);
  for (const command of program.commands)
    if (!PLAN_COMMANDS.has(command.name())) refuseRepeatedOptions(command);
  try {
    await program.parseAsync(withTextSetApart(args), { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  }
}

function describePlanCommands(program: Command): void {
  for (const [name, declared] of PLAN_COMMANDS) {
    const examples = declared.examples.map((example) => `\n  plankeep ${example}`).join("");
    const command = program
      .command(name)
      .description(declared.summary)
      .showHelpAfterError("Run with --help for usage. Text that looks like an option goes after `--`.")
      .addHelpText("after", `\nExamples:${examples}`)
      .action(() => {
        throw new PlankeepError(
          "usage",
          `The command line does not fit ${name}.`,
          `Run \`plankeep ${name} --help\`.`,
        );
      });
    if (declared.usage) command.usage(declared.usage);
    for (const [operand, help] of Object.entries(declared.operands ?? {})) command.argument(operand, help);
    for (const [option, help] of Object.entries(optionsOf(declared))) command.option(option, help);
  }
}

/** Puts text after `--`, so that the parser takes for an option only what `readCommandLine` does. */
function withTextSetApart(args: readonly string[]): readonly string[] {
  const line = readCommandLine(args);
  if (!line) return args;
  const options = line.options.map(({ name, value }) => (value === undefined ? name : `${name}=${value}`));
  return [line.name, ...options, ...(line.positionals.length > 0 ? ["--", ...line.positionals] : [])];
}

/** The parser would keep only the last value. An option that gathers its values in a list may be repeated. */
function refuseRepeatedOptions(command: Command): void {
  for (const option of command.options.filter(({ required, optional }) => required || optional)) {
    let count = 0;
    command.on(`option:${option.name()}`, () => {
      if (++count > 1 && !Array.isArray(command.getOptionValue(option.attributeName())))
        throw givenTwice(`--${option.name()}`);
    });
  }
  for (const inner of command.commands) refuseRepeatedOptions(inner);
}
