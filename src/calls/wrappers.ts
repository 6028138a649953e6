import { Command } from "./command.ts";
import { SUBCOMMANDS } from "./tables/programs.ts";
import { lists } from "./tables/table.ts";
import { COMMAND_OPTIONS, EXEC_OPTIONS, LINE_RUNNERS, WRAPPERS } from "./tables/wrappers.ts";

/** Stands for the names that `xargs` or `find` hand to a command. */
const FOUND = "$found";

export interface Wrapping {
  /** The wrapper with its own arguments. */
  readonly outer: Command;
  readonly inner: readonly (readonly string[])[];
}

/** What `env`, `xargs`, `uv run`, `find -exec`, `plankeep verify` and the like are given to run. */
export function unwrap(command: Command): Wrapping | undefined {
  const { program, args, operands } = command;
  const afterDashes = args.includes("--") ? args.slice(args.indexOf("--") + 1) : undefined;

  if (program === "plankeep" && operands[0] === "verify") {
    const check = afterDashes ?? command.from(1);
    return { outer: command.without(check), inner: [check] };
  }
  if (EXEC_OPTIONS.has(program)) return withoutExecs(command);
  const lines = LINE_RUNNERS.get(program);
  if (lines) return { outer: command, inner: operands.slice(0, lines).map((line) => ["eval", line]) };

  const wrapper = command.lookUp(WRAPPERS);
  if (!wrapper || (wrapper.depth === 0 && command.isIn(SUBCOMMANDS))) return undefined;
  const { row, depth } = wrapper;
  const inner = row === "--" ? (afterDashes ?? command.from(depth)) : command.from(depth + row);
  const outer = command.without(inner);
  if (program === "command" && outer.has("-v -V")) return { outer, inner: [] };
  if (program === "uv" && outer.has("-m --module")) return { outer, inner: [["python", "-m", ...inner]] };
  if (program !== "xargs" || inner.length === 0) return { outer, inner: [inner] };
  const [slot] = outer.values("-I");
  return {
    outer,
    inner: [slot ? inner.map((word) => word.replaceAll(slot, () => FOUND)) : [...inner, FOUND]],
  };
}

/** Command lines in the values of options, such as that of `git rebase --exec`. */
export function linesIn(command: Command): string[] {
  return command.values(command.lookUp(COMMAND_OPTIONS)?.row);
}

function withoutExecs({ program, words }: Command): Wrapping | undefined {
  const own: string[] = [];
  const inner: string[][] = [];
  let current = own;
  for (const word of words) {
    if (current === own && lists(EXEC_OPTIONS.get(program), word)) {
      current = program.startsWith("nix-") ? ["eval"] : [];
      inner.push(current);
    } else if (current !== own && (word === ";" || word === "+")) current = own;
    else current.push(word.replaceAll("{}", () => FOUND));
  }
  if (program.startsWith("fd")) for (const each of inner) each.push(FOUND);
  return inner.length > 0 ? { outer: new Command(own), inner } : undefined;
}
