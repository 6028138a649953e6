// What the usual command-line programs do with the text that passes through them.
import { posix } from "node:path";
import type { Spot } from "../report.ts";
import { byName, contentOf, type Input, type Output, printing, SILENCE, type System } from "./process.ts";
import {
  ANY,
  blend,
  carrying,
  concat,
  constant,
  either,
  joinPaths,
  literal,
  mapTexts,
  NOTHING,
  parentOf,
  picked,
  UNKNOWN,
  type Value,
} from "./value.ts";

interface Call extends Input {
  readonly system: System;
  readonly at: Spot;
}
type Utility = (call: Call) => Output;

const textOf = (value: Value | undefined) => value?.texts[0] ?? "";
const hasFlag = (args: readonly Value[], flag: RegExp) => args.some((arg) => flag.test(textOf(arg)));

function after(args: readonly Value[], flag: RegExp): Value[] {
  return args.filter((_, index) => flag.test(textOf(args[index - 1])));
}

/** The arguments that are neither flags nor the values of flags that match `valued`. */
function operands(args: readonly Value[], valued?: RegExp): Value[] {
  return args.filter((arg, index) => !/^-/.test(textOf(arg)) && !valued?.test(textOf(args[index - 1])));
}

function input(files: readonly Value[], { stdin, at }: Call): Value {
  return files.length > 0 ? either(...files.map((file) => contentOf(file, at))) : stdin;
}

const filter =
  (valued?: RegExp): Utility =>
  (call) =>
    printing(input(operands(call.args, valued), call));

/** A filter that may change its lines, or may let them through as they are. */
const altering =
  (utility: Utility): Utility =>
  (call) =>
    printing(either(utility(call).out, UNKNOWN));

/** A filter whose first operand is a pattern or a program, unless a flag supplies that. */
function programmed(call: Call, valued: RegExp): Value {
  const files = operands(call.args, valued).slice(hasFlag(call.args, /^-[ef]$/) ? 0 : 1);
  return input(files, call);
}

const grep: Utility = (call) => {
  if (hasFlag(call.args, /^-[a-zA-Z]*q|^--quiet/)) return SILENCE;
  if (hasFlag(call.args, /^-[a-zA-Z]*[clL]|^--count/)) return printing(UNKNOWN);
  return printing(programmed(call, /^-[efmABC]$/));
};

const sed: Utility = (call) =>
  hasFlag(call.args, /^-i/) ? SILENCE : printing(blend(programmed(call, /^-[ef]$/)));

const awk: Utility = (call) => printing(blend(programmed(call, /^-[vFf]$/), ...after(call.args, /^-v$/)));

const jq: Utility = (call) => {
  const variables = new Map<string, Value>();
  const rest: Value[] = [];
  for (const args = [...call.args]; args.length > 0; ) {
    const flag = textOf(args[0]);
    if (/^--(arg|argjson|rawfile|slurpfile)$/.test(flag)) {
      const [, name, value = UNKNOWN] = args.splice(0, 3);
      variables.set(`$${textOf(name)}`, flag.endsWith("file") ? contentOf(value, call.at) : blend(value));
    } else rest.push(...args.splice(0, 1));
  }
  const [program, ...files] = operands(rest);
  const source = textOf(program) || ".";
  if (/^\.hook_event_name\b/.test(source)) return printing(literal(call.system.event));
  if (/\blength\s*$/.test(source)) return printing(UNKNOWN);

  const data = hasFlag(rest, /^-[a-zA-Z]*n|^--null-input/) ? NOTHING : input(files, call);
  const pieces = source.split(/(\$\w+|(?<![\w)\]".])\.[\w.]*)/).map((piece) => {
    if (!piece.startsWith(".")) return variables.get(piece) ?? literal(piece);
    return carrying(piece === "." ? data.cargo : picked(data.cargo, piece));
  });
  return printing(blend(concat(...pieces)));
};

const echo: Utility = ({ args }) => {
  const words = args.slice(/^-[neE]+$/.test(textOf(args[0])) ? 1 : 0);
  return printing(concat(...words.flatMap((word, index) => (index > 0 ? [literal(" "), word] : [word]))));
};

/** Fills the `%s` slots of a format, as printf and Python's `%` do. */
export function formatted(format: Value, values: readonly Value[]): Value {
  const rest = [...values];
  const pieces = textOf(format)
    .replace(/\\n$/, "")
    .split(/(%[-\d.]*[a-z])/)
    .map((piece, index) => (index % 2 === 0 ? literal(piece) : (rest.shift() ?? NOTHING)));
  const filled = concat(...pieces);
  return { ...either(filled, ...rest), cargo: blend(filled, format, ...rest).cargo };
}

const printf: Utility = ({ args }) => {
  const [format = NOTHING, ...values] = args.slice(textOf(args[0]) === "--" ? 1 : 0);
  return printing(formatted(format, values));
};

const find: Utility = (call) => {
  const names = after(call.args, /^-i?name$/);
  const paths = joinPaths(call.args[0] ?? UNKNOWN, names.length > 0 ? either(...names) : UNKNOWN);
  const start = call.args.findIndex((arg) => textOf(arg) === "-exec");
  if (start < 0) return printing(paths);
  const command = call.args.slice(start + 1, -1).map((arg) => (textOf(arg) === "{}" ? paths : arg));
  return call.system.launch({ ...call, args: command }, call.at);
};

const xargs: Utility = (call) => {
  const start = call.args.indexOf(operands(call.args, /^-[InP]$/)[0] ?? NOTHING);
  if (start < 0) return printing(call.stdin);
  const command = call.args.slice(start).filter((arg) => textOf(arg) !== "{}");
  return call.system.launch({ ...call, args: [...command, call.stdin] }, call.at);
};

const tee: Utility = ({ args, stdin, system, at }) => {
  for (const file of operands(args)) system.wrote(file, stdin, at);
  return printing(stdin);
};

const move: Utility = ({ args, system, at }) => {
  const [from = NOTHING, to = NOTHING] = operands(args);
  system.wrote(to, contentOf(from, at), at);
  return SILENCE;
};

const download =
  (name: string, toFile: RegExp): Utility =>
  ({ args, system, at }) => {
    // The answer to an upload, or of a local server, is the author's own service talking.
    const isOwn = hasFlag(
      args,
      /\/\/(localhost|127\.0\.0\.1)\b|^(-X|-d|--data.*|--json|--request)$|^Authorization:/,
    );
    const page = carrying([{ kind: isOwn ? "opaque" : "web", name, at }]);
    const file = after(args, toFile).find((arg) => constant(arg) !== "-");
    if (file) system.wrote(file, page, at);
    return file ? SILENCE : printing(page);
  };

/** A program that starts the command in the rest of its arguments. */
const wrapper: Utility = (call) => {
  const start = call.args.findIndex((arg) => !/^(-|\w+=|[\d.]+[sm]?$)/.test(textOf(arg)));
  return start < 0 ? SILENCE : call.system.launch({ ...call, args: call.args.slice(start) }, call.at);
};

const operandsAsOutput: Utility = ({ args }) => printing(either(...operands(args)));

export const UTILITIES = byName<Utility>([
  ["cat tac nl bat less more uniq rev strings base64 column expand", filter()],
  ["head tail fold fmt", filter(/^-[ncw]$/)],
  ["sort paste iconv", filter(/^-[ktdf]$/)],
  ["cut", altering(filter(/^-[dfcb]$/))],
  ["tr envsubst", altering(({ stdin }) => printing(stdin))],
  ["grep egrep fgrep rg", altering(grep)],
  ["sed perl", sed],
  ["awk gawk", awk],
  ["jq yq", jq],
  ["echo", echo],
  ["printf", printf],
  ["find", find],
  ["xargs", xargs],
  ["tee", tee],
  ["cp mv", move],
  ["curl", download("curl", /^(-[a-zA-Z]*o|--output)$/)],
  ["wget", download("wget", /^-[a-zA-Z]*O$/)],
  ["exec env nohup nice setsid timeout gtimeout sudo builtin", wrapper],
  ["command", (call) => (hasFlag(call.args.slice(0, 1), /^-[vV]$/) ? operandsAsOutput : wrapper)(call)],
  ["ls which realpath readlink cygpath", operandsAsOutput],
  ["dirname", ({ args }) => printing(parentOf(operands(args)[0] ?? UNKNOWN))],
  ["basename", ({ args }) => printing(mapTexts(operands(args)[0] ?? UNKNOWN, posix.basename))],
  ["mktemp", ({ at }) => printing(literal(`/tmp/${ANY}.${at.line}`))],
  [
    "wc date stat uname hostname whoami id git type expr bc seq du df ps pgrep lsof od tput uuidgen " +
      "sha256sum sha1sum shasum md5 md5sum cksum printenv",
    () => printing(UNKNOWN),
  ],
  [
    ": true false test [ set unset shopt trap umask ulimit wait sleep kill pkill break continue return " +
      "disown hash mkdir rmdir rm trash touch chmod ln flock cmp getopts pushd popd afplay osascript notify-send",
    () => SILENCE,
  ],
]);
