// From a command line to the utility or the script that it starts.
import { posix } from "node:path";
import type { Spot } from "../report.ts";
import {
  type Code,
  type Input,
  inline,
  inTurn,
  type Language,
  type Output,
  printing,
  type System,
} from "./process.ts";
import { UTILITIES } from "./utilities.ts";
import { ANY, carrying, constant, literal, routed, UNKNOWN, type Value } from "./value.ts";

const LANGUAGES: readonly { name: Language; program: RegExp; extension: RegExp; inlineFlag: RegExp }[] = [
  { name: "shell", program: /^(ba|z|da|k)?sh$/, extension: /\.(ba|z)?sh$/, inlineFlag: /^-[a-z]*c$/ },
  {
    name: "javascript",
    program: /^(node|bun|deno|tsx|ts-node)$/,
    extension: /\.[cm]?[jt]s$/,
    inlineFlag: /^(-[ep]|--eval)$/,
  },
  { name: "python", program: /^(python[\d.]*|py)$/, extension: /\.py$/, inlineFlag: /^-c$/ },
];
type Interpreter = (typeof LANGUAGES)[number];

const SCRIPT_NAME = /\.(\w*sh|[cm]?[jt]s|py|ps1|rb|pl|cmd|bat)$/;

const programName = (path: string) => path.slice(path.lastIndexOf("/") + 1).replace(/\.exe$/, "");

function interpreterIn(paths: readonly string[]): Interpreter | undefined {
  return LANGUAGES.find(({ program }) => paths.some((path) => program.test(programName(path))));
}

export function launch(system: System, { args: words, stdin, env }: Input, at: Spot): Output {
  const program = words[0] ?? UNKNOWN;
  const input = { args: words.slice(1), stdin, env };
  const utility = program.texts.map((path) => UTILITIES.get(programName(path))).find(Boolean);
  if (utility) return utility({ args: input.args, stdin, env, system, at });

  const interpreter = interpreterIn(program.texts);
  const own = !interpreter && program.texts.some((path) => path.includes("/")) && system.locate(program);
  if (own) return start(system, own, input);
  const output = fromArguments(system, interpreter, input, at);
  if (output) return output;
  if (program.texts.some((path) => SCRIPT_NAME.test(path))) return missing(system, program, at);
  const name = program.texts.find((path) => path && path !== ANY);
  return printing(
    carrying([{ kind: "opaque", name: name ? `\`${programName(name)}\`` : "a computed command", at }]),
  );
}

/** Follows the script that is handed to an interpreter, or to a launcher such as `uv run`. */
function fromArguments(
  system: System,
  interpreter: Interpreter | undefined,
  input: Input,
  at: Spot,
): Output | undefined {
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
      const code = system.locate(literal(`${module}.py`));
      return code && start(system, code, from(index + 2));
    }
    if (arg.texts.some((path) => SCRIPT_NAME.test(path) || (interpreter && path.includes("/")))) {
      const code = system.locate(arg);
      return code ? start(system, code, from(index + 1), interpreter) : missing(system, arg, at);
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
  const pasted = source.cargo.filter(({ kind }) => kind === "file");
  const outlet = output.out.cargo.find(({ kind }) => kind === "wording")?.outlet;
  return pasted.length === 0 ? output : inTurn([output, printing(carrying(routed(pasted, outlet)))]);
}

function start(system: System, code: Code, input: Input, interpreter?: Interpreter): Output {
  const { path = "", text } = code;
  const shebang = /^#!(.*)/.exec(text)?.[1]?.split(/\s+/);
  const language = (
    LANGUAGES.find(({ extension }) => extension.test(path)) ??
    interpreterIn(shebang ?? []) ??
    interpreter
  )?.name;
  // A file with no `#!` line goes to the shell, and one that starts with `:` is also a batch file.
  const isShell = !shebang && (text.startsWith(":") || !posix.extname(path));
  if (language || isShell) return system.follow(language ?? "shell", code, input);
  return system.unfollowed(code.spot(0), "Only shell, JavaScript, TypeScript and Python are followed.");
}

function missing(system: System, { texts }: Value, at: Spot): Output {
  const name = posix.basename(texts.find((text) => SCRIPT_NAME.test(text)) ?? texts[0] ?? ANY);
  return system.unfollowed(at, `The script ${name} could not be found or read.`);
}
