/** Two rules on top of the parser's own. */
import type { Command } from "commander";
import { readCommandLine } from "../actions/table.ts";
import { PlankeepError } from "../error.ts";

/** Puts a plan command's text after `--`, so that the parser takes for an option only what hooks do. */
export function withTextSetApart(args: readonly string[]): readonly string[] {
  const line = readCommandLine(args);
  if (!line) return args;
  const options = line.options.map(({ name, value }) => (value === undefined ? name : `${name}=${value}`));
  return [line.name, ...options, ...(line.positionals.length > 0 ? ["--", ...line.positionals] : [])];
}

/** The parser would keep only the last value. An option that gathers its values in a list may be repeated. */
export function refuseRepeatedOptions(command: Command): void {
  for (const option of command.options.filter(({ required, optional }) => required || optional)) {
    let count = 0;
    command.on(`option:${option.name()}`, () => {
      if (++count > 1 && !Array.isArray(command.getOptionValue(option.attributeName())))
        throw new PlankeepError(
          "usage",
          `${option.long} was given twice.`,
          "Give it once. Nothing was changed.",
        );
    });
  }
  for (const inner of command.commands) refuseRepeatedOptions(inner);
}
