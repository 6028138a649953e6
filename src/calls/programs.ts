import type { Command } from "./command.ts";
import { PROGRAMMED } from "./tables/files.ts";
import {
  BLIND,
  DATABASE_CLIENTS,
  GUARDS,
  NETWORK,
  SUBCOMMANDS,
  TOOLS,
  UTILITIES,
} from "./tables/programs.ts";

const ADDRESS = /^(-[\w-]+=)?(https?|ftp|wss?|s3):\/\//;
const LOOPBACK = /(^|[@/=])(localhost|127\.0\.0\.1|\[?::1\]?)([:/]|$)/;

/** Whether the tables show a command to be local, without a look at any file. */
export function isLocal(command: Command): boolean {
  const { program, args, operands } = command;
  const guard = command.lookUp(GUARDS)?.row;
  if (guard && program.endsWith("awk") && command.has("-f")) return false;
  if (guard && instructionsOf(command).some((text) => guard.test(text))) return false;
  if (BLIND.has(program) || UTILITIES.has(program) || command.isIn(SUBCOMMANDS)) return true;
  if (TOOLS.has(program)) return !args.some((arg) => ADDRESS.test(arg));
  if (DATABASE_CLIENTS.has(program)) {
    const hosts = [
      ...command.values("-h --host"),
      ...args.filter((arg) => /^\$|^\S+:\/\/|\bhost=/.test(arg)),
    ];
    return hosts.every((host) => LOOPBACK.test(host));
  }
  if (program === "git") return fetchesOwnBranches(command);
  return program === "gh" && operands[0] === "api" && onlyWrites(command);
}

/** Any installed program may be asked about itself, unless the words could be for another machine. */
export function asksForHelp(command: Command): boolean {
  const { program, args } = command;
  if (/[/.$]/.test(program)) return false;
  if (args.length === 1) return /^(--?version|--help|--info|-[hvV]|version|help)$/.test(args[0] ?? "");
  const takesSubcommands = !command.isIn(NETWORK) || /^(gh|glab|git|npm)$/.test(program);
  return takesSubcommands && /^([a-z][a-z-]* ){1,3}--help$/.test(args.join(" "));
}

/** The pattern or program of `grep`, `sed` and the like, apart from the files. */
export function splitProgram(command: Command, operands = command.operands): [string[], string[]] {
  if (!PROGRAMMED.has(command.program === "git" ? (command.operands[0] ?? "") : command.program))
    return [[], operands];
  const given = command.values("-e --expression --regexp");
  if (given.length > 0 || command.values("-f --file").length > 0 || command.has("--files"))
    return [given, operands];
  // BSD sed takes an empty word after `-i`.
  const [first = "", ...files] = command.program === "sed" ? operands.filter(Boolean) : operands;
  return [[first], files];
}

/** The arguments that tell a program what to do, without the file names and strings that could look like it. */
function instructionsOf(command: Command): readonly string[] {
  if (!PROGRAMMED.has(command.program)) return command.args;
  const [texts] = splitProgram(command);
  return command.program === "sed" ? texts : texts.map((text) => text.replace(/"(\\.|[^"\\])*"/g, '""'));
}

/** Anyone can open a pull request, so its refs are not the project's own. Nor is a fork that was added. */
function fetchesOwnBranches({ operands: [subcommand = "", remote = "origin", ...refs] }: Command): boolean {
  return (
    /^(fetch|pull|ls-remote)$/.test(subcommand) &&
    /^(origin|upstream|\.)$/.test(remote) &&
    !refs.some((ref) => /^\+?(refs\/)?(pull|pull-requests|merge-requests|changes)\/|^\+?refs\/\*/.test(ref))
  );
}

/** The API answers a change with the whole object, which is the caller's own text only if it is new. */
function onlyWrites(command: Command): boolean {
  const path = command.operands[1] ?? "";
  const fields = command.values("-f -F --field --raw-field --input");
  const method = command.values("-X --method")[0]?.toUpperCase() ?? (fields.length > 0 ? "POST" : "GET");
  if (path === "graphql") return fields.some((field) => /^query=\s*mutation\b/.test(field));
  if (method === "GET") return false;
  if (method === "DELETE" || command.has("--silent")) return true;
  return (
    method === "POST" &&
    /\/(comments|replies|reviews|reactions|labels|dispatches|issues|pulls|refs)$/.test(path)
  );
}
