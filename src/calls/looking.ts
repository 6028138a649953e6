import { Command } from "./command.ts";
import { parsePlain } from "./syntax/plain.ts";
import { MAX_SOURCE_LENGTH } from "./syntax/step.ts";
import { table } from "./tables/table.ts";
import type { ToolCall } from "./tool-call.ts";

/** These write no file and start no program, unless an option names one. */
const LOOKING = table({
  "basename, cat, cd, cmp, cut, diff, dirname, du, echo, grep, head, jq, ls, nl, pwd, rg, stat, tail, tr, wc, which":
    "*",
  git: "blame diff grep log ls-files rev-parse show status",
});
const NAMING_OPTION = /^(--(out|pre|ext|open|config|exec)|-O)/;
const PRINTS_LINES = /^-n [\d,$]+p( [^ -]\S*)*$/;

/** Whether a call plainly can change no file. It says nothing of what the call shows. */
export function onlyLooks(call: ToolCall): boolean {
  if (call.kind !== "shell") return call.kind === "read" || call.kind === "search";
  if (call.powershell || call.command.length > MAX_SOURCE_LENGTH) return false;
  return parsePlain(call.command)?.every(({ words = [] }) => isLooking(new Command(words))) ?? false;
}

function isLooking(command: Command): boolean {
  const { program, args } = command;
  if (program === "sed") return PRINTS_LINES.test(args.join(" "));
  // Before a subcommand, git takes settings, which can name programs.
  if (program === "git" && args[0] !== command.operands[0]) return false;
  return command.isIn(LOOKING) && !args.some((arg) => NAMING_OPTION.test(arg));
}
