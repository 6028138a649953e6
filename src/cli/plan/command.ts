/** What the plan commands have in common: two options, examples in the help, and a result as JSON or as text. */
import { type Command, InvalidArgumentError } from "commander";
import type { Update } from "../../actions/report.ts";
import { print, printJson } from "../output.ts";

export interface Printing {
  readonly json?: boolean;
}

export const NOTE_OPTION = ["--note <text>", "say why, for the log"] as const;

export function planCommand(
  program: Command,
  name: string,
  description: string,
  examples: readonly string[],
): Command {
  return program
    .command(name)
    .description(description)
    .showHelpAfterError("Run with --help for usage. Text that looks like an option goes after `--`.")
    .option("--plan <id>", "the plan to use: an id that `list` shows, or a path")
    .option("--json", "print JSON")
    .addHelpText("after", `\nExamples:${examples.map((example) => `\n  plankeep ${example}`).join("")}`);
}

export function printResult<T>({ json }: Printing, result: T, text: (result: T) => string): void {
  if (json) printJson(result);
  else print(text(result));
}

export function printUpdate(options: Printing, update: Update): void {
  printResult(options, update, ({ summary, next }) => `${summary}\n${next}`);
}

export function positiveCount(value: string): number {
  if (/^[1-9]\d*$/.test(value)) return Number(value);
  throw new InvalidArgumentError("It must be a whole number, 1 or more.");
}
