/** A plan command's grammar and help, as data, so that running one needs no more than `readCommandLine`. */
import type { Update } from "../../actions/report.ts";
import type { CommandLine, Option } from "../../actions/table.ts";
import { PlankeepError } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import { print, printJson } from "../output.ts";

export interface PlanCommand {
  readonly summary: string;
  readonly examples: readonly string[];
  readonly usage?: string;
  /** Each as help shows it, such as `<ids...>` or `--note <text>`, with what it is for. */
  readonly operands?: Readonly<Record<string, string>>;
  readonly options?: Readonly<Record<string, string>>;
  run(machine: Machine, operands: readonly string[], options: Options): Promise<void>;
}

export type Options = Partial<
  Record<"plan" | "from" | "file" | "check" | "note" | "source" | "before" | "after", string> &
    Record<"json" | "all" | "draft" | "gate" | "brief", boolean>
> & {
  readonly limit?: number;
  /** A `--check` belongs to the `--phase` before it, so both go into one list, in order. */
  readonly phaseOptions: readonly Option[];
};

export const NOTE_OPTION = { "--note <text>": "say why, for the log" };

export function optionsOf({ options }: PlanCommand): Record<string, string> {
  return {
    "--plan <id>": "the plan to use: an id that `list` shows, or a path",
    "--json": "print JSON",
    ...options,
  };
}

/** Whether a command line is one that the command takes. */
export function fits(command: PlanCommand, { options, positionals }: CommandLine): boolean {
  const known = Object.keys(optionsOf(command));
  const operands = Object.keys(command.operands ?? {});
  const most = operands.at(-1)?.includes("...") ? Number.POSITIVE_INFINITY : operands.length;
  return (
    options.every(({ name, value }) =>
      known.some((each) => (value === undefined ? each === name : each.startsWith(`${name} <`))),
    ) &&
    positionals.length >= operands.filter((each) => each.startsWith("<")).length &&
    positionals.length <= most
  );
}

export function readOptions(command: PlanCommand, { options }: CommandLine): Options {
  const takesPhases = "--phase <spec>" in optionsOf(command);
  const phaseOptions: Option[] = [];
  const values: Record<string, string | number | true> = {};
  for (const option of options) {
    const [name, value] = [option.name.slice("--".length), option.value];
    if (value === undefined) values[name] = true;
    else if (takesPhases && (name === "phase" || name === "check")) phaseOptions.push(option);
    else if (name in values) throw givenTwice(option.name);
    else values[name] = name === "limit" ? positiveCount(value) : value;
  }
  return { ...values, phaseOptions };
}

export function givenTwice(option: string): PlankeepError {
  return new PlankeepError("usage", `${option} was given twice.`, "Give it once. Nothing was changed.");
}

export function printResult<T>({ json }: Options, result: T, text: (result: T) => string): void {
  if (json) printJson(result);
  else print(text(result));
}

export function printUpdate(options: Options, update: Update): void {
  printResult(options, update, ({ summary, next }) => `${summary}\n${next}`);
}

function positiveCount(value: string): number {
  if (/^[1-9]\d*$/.test(value)) return Number(value);
  throw new PlankeepError(
    "usage",
    `--limit cannot be ${JSON.stringify(value)}.`,
    "Give a whole number, 1 or more.",
  );
}
