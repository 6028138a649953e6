// From a command line to the utility or the script that it starts.
import { posix } from "node:path";
import { Command, programName } from "../../calls/command.ts";
import { DATABASE_CLIENTS } from "../../calls/tables/programs.ts";
import { unwrap } from "../../calls/wrappers.ts";
import type { Spot } from "../report.ts";
import type { Code, Input, Output, System } from "./process.ts";
import { inline, inTurn, printing, transcriptAt } from "./process.ts";
import { answerOf, DATABASE, exchange, STORING } from "./services.ts";
import { textOf, utilityFor } from "./utilities.ts";
import { ANY, carrying, constant, either, literal, routed, UNKNOWN, type Value } from "./value.ts";

const NODE = /^(node|bun|deno|tsx|ts-node)$/;
const LANGUAGES = [
  { name: "shell", program: /^(ba|z|da|k)?sh$/, extension: /\.(ba|z)?sh$/, inlineFlag: /^-[a-z]*c$/ },
  { name: "python", program: /^python$/, extension: /\.py$/, inlineFlag: /^-c$/ },
  { name: "javascript", program: NODE, extension: /\.[cm]?[jt]s$/, inlineFlag: /^(-[ep]|--eval)$/ },
] as const;
type Interpreter = (typeof LANGUAGES)[number];

const SCRIPT_NAME = /\.(\w*sh|[cm]?[jt]s|py|ps1|rb|pl|cmd|bat)$/;

const nameOf = (path: string) => programName(posix.basename(path));

function interpreterIn(paths: readonly string[]): Interpreter | undefined {
  const names = paths.map(nameOf);
  return LANGUAGES.find(({ program }) => names.some((name) => program.test(name)));
}

export function launch(system: System, { args: words, stdin, env }: Input, at: Spot): Output {
  const [program = UNKNOWN, ...args] = words;
  const input = { args, stdin, env };
  const interpreter = interpreterIn(program.texts);
  const isPath = !interpreter && program.texts.some((path) => path.includes("/") || SCRIPT_NAME.test(path));
  const own = isPath && system.locate(program);
  if (own) return start(system, own, input);

  // The shell tables read plain words, so each word that is not known in full carries its position.
  const name = program.texts.map(nameOf).find((each) => each && each !== ANY);
  const plain = args.map((arg, index) => constant(arg) ?? `${textOf(arg)}\0${index}`);
  const command = new Command([name ?? ANY, ...plain]);
  const restored = (word: string) => args[Number(word.split("\0")[1])] ?? literal(word);
  const option = (names: string | undefined) => command.values(names).map(restored);
  const call = { args, stdin, env, system, at, command, operands: command.operands.map(restored), option };
  const utility = interpreter ? undefined : utilityFor(command);
  const inner = unwrap(command)?.inner[0]?.filter((word) => !/^\w+=/.test(word)) ?? [];
  if (inner.length > 0 && inner[0] !== "eval") {
    const found = (word: string) => (word === "$found" ? (utility?.(call) ?? UNKNOWN) : restored(word));
    return launch(system, { ...input, args: inner.map(found) }, at);
  }
  if (utility) return printing(utility(call));

  const output = handedTo(system, input, at, interpreter);
  if (output) return output;
  if (program.texts.some((path) => SCRIPT_NAME.test(path))) return missing(system, program, at);
  // An agent that is asked to resume a conversation has its transcript.
  const resumed = command.has("--resume --continue") ? transcriptAt(at) : UNKNOWN;
  const request = { system, at, values: [...args, stdin, resumed] };
  if (name === "sqlite3" || DATABASE_CLIENTS.has(name ?? "")) {
    // A client may read or write. It takes from its input only what the hook has put there.
    const given = stdin.cargo.filter(({ kind }) => kind !== "payload");
    exchange(DATABASE, true, { ...request, values: [...args, carrying(given)] });
    return printing(answerOf(DATABASE, at));
  }
  const keeps = command.operands.some((word) => STORING.test(word));
  return printing(exchange(name ? `\`${name}\`` : "a computed command", keeps, request));
}

/** Follows the script that is handed to an interpreter, or to an unknown launcher. */
function handedTo(system: System, input: Input, at: Spot, interpreter?: Interpreter): Output | undefined {
  const { args } = input;
  const from = (index: number) => ({ ...input, args: args.slice(index) });
  for (const [index, arg] of args.entries()) {
    const word = constant(arg) ?? "";
    const next = args[index + 1] ?? UNKNOWN;
    if (word === "--version" || word === "-V") return printing(UNKNOWN);
    if (!interpreter) {
      if (interpreterIn([word])) return launch(system, from(index), at);
    } else if (interpreter.inlineFlag.test(word)) {
      // A shell takes the word after its code as its own name.
      return fromText(system, interpreter, next, from(index + (interpreter.name === "shell" ? 3 : 2)), at);
    } else if (word === "-") {
      return fromText(system, interpreter, input.stdin, from(index + 1), at);
    } else if (word === "-m") {
      const module = constant(next)?.replaceAll(".", "/");
      if (module === "json/tool") return printing(input.stdin);
      const code = system.locate(either(literal(`${module}.py`), literal(`${module}/__main__.py`)));
      return code && start(system, code, from(index + 2));
    }
    if (arg.texts.some((path) => SCRIPT_NAME.test(path) || (interpreter && path.includes("/")))) {
      const code = system.locate(arg);
      if (code) return start(system, code, from(index + 1), interpreter);
      // What is missing may be an installed launcher for the next argument.
      if (!next.texts.some((path) => SCRIPT_NAME.test(path))) return missing(system, arg, at);
    }
  }
  return interpreter && args.length === 0 ? fromText(system, interpreter, input.stdin, input, at) : undefined;
}

function fromText(system: System, { name }: Interpreter, source: Value, input: Input, at: Spot): Output {
  const [text = ANY] = source.texts.toSorted((a, b) => b.length - a.length);
  if (text === ANY)
    return system.unfollowed(at, "An interpreter is given code that is only known at run time.");
  const output = system.follow(name, inline(text, at), input);
  // Text that the shell pasted into the code may come out again, under any reply field that the code uses.
  const pasted = source.cargo.filter(({ kind }) => kind !== "payload" && kind !== "wording");
  const outlet = output.out.cargo.find(({ kind }) => kind === "wording")?.outlet;
  return pasted.length === 0 ? output : inTurn([output, printing(carrying(routed(pasted, outlet)))]);
}

function start(system: System, code: Code, input: Input, interpreter?: Interpreter): Output {
  const { path = "", text } = code;
  const shebang = /^#!(.*)/.exec(text)?.[1]?.split(/\s+/);
  const byName = LANGUAGES.find(({ extension }) => extension.test(path));
  const language = (byName ?? interpreterIn(shebang ?? []) ?? interpreter)?.name;
  // A file with no `#!` line goes to the shell, and one that starts with `:` is also a batch file.
  const isShell = !shebang && (text.startsWith(":") || !posix.extname(path));
  if (language || isShell) return system.follow(language ?? "shell", code, input);
  system.unfollowed(code.spot(0), "Only shell, JavaScript, TypeScript and Python are followed.");
  return printing(answerOf(`\`${posix.basename(path)}\``, code.spot(0)));
}

function missing(system: System, { texts }: Value, at: Spot): Output {
  const name = posix.basename(texts.find((text) => SCRIPT_NAME.test(text)) ?? texts[0] ?? ANY);
  system.unfollowed(at, `The script ${name} could not be found or read.`);
  return printing(answerOf(`\`${name}\``, at));
}
