// What the standard libraries of Node and Python do with the text that passes through them.
import { posix } from "node:path";
import type { Spot } from "../report.ts";
import { addItem, elementOf, fieldOf, fieldsOf, isCallable, itemsOf, memberOf, setField } from "./objects.ts";
import { contentOf, type Input, inline, type Output, SILENCE, type System } from "./process.ts";
import {
  type Arguments,
  asText,
  blend,
  carrying,
  concat,
  constant,
  either,
  joinPaths,
  list,
  literal,
  mapTexts,
  NOTHING,
  parentOf,
  thing,
  UNKNOWN,
  type Value,
} from "./value.ts";

/** A running script, as its library sees it. */
export interface Runtime {
  readonly system: System;
  readonly input: Input;
  readonly isPython: boolean;
  emit(output: Output): void;
}

export interface LibraryCall extends Arguments, Runtime {
  /** The value before the dot. */
  readonly self: Value;
  readonly first: Value;
  readonly second: Value;
  readonly at: Spot;
}

type Model = (call: LibraryCall) => Value;

export function invoke(callee: Value, ...values: Value[]): Value {
  return either(...callee.things.map(({ call }) => call?.({ values, named: new Map() }) ?? NOTHING));
}

const isExternal = ({ things }: Value, name: RegExp) =>
  things.some(({ external = "" }) => name.test(external));

/** Calls the functions among the arguments, as a list method, a promise or a stream would. */
function callBack({ self, values }: LibraryCall): Value[] {
  const item = elementOf(self);
  return values
    .filter(isCallable)
    .map((callback) => invoke(callback, either(item, fieldOf(self, "stdout")), item));
}

const unknown: Model = (call) => blend(call.self, ...call.values, ...call.named.values(), ...callBack(call));

const measure: Model = (call) => {
  callBack(call);
  return UNKNOWN;
};

const selection: Model = (call) => {
  callBack(call);
  return call.self;
};

const emitting =
  (stream: keyof Output): Model =>
  ({ values, emit }) => {
    emit({ ...SILENCE, [stream]: concat(...values) });
    return NOTHING;
  };

function writeTo(stream: Value | undefined, call: LibraryCall): Value {
  if (!stream || isExternal(stream, /stdout/)) return emitting("out")(call);
  if (isExternal(stream, /stderr/)) return emitting("err")(call);
  addItem(stream, concat(...call.values));
  return NOTHING;
}

function read(path: Value, { input, at }: LibraryCall): Value {
  const isStdin = /^(0|\/dev\/stdin)$/.test(constant(path) ?? "") || isExternal(path, /stdin/);
  return isStdin ? input.stdin : contentOf(asText(path), at);
}

const readFile: Model = (call) => {
  const content = read(call.first, call);
  for (const callback of call.values) invoke(callback, NOTHING, content);
  return content;
};

function write(path: Value, content: Value, { system, at }: LibraryCall): Value {
  system.wrote(path, asText(content), at);
  return NOTHING;
}

const open: Model = (call) => {
  const isMethod = call.self !== NOTHING && !isExternal(call.self, /./);
  const [path = UNKNOWN, mode = call.named.get("mode")] = isMethod
    ? [call.self, ...call.values]
    : call.values;
  if (!/[wax]/.test(constant(mode) ?? "")) return read(path, call);
  return thing({ absorb: (content) => write(path, content, call) });
};

const spawn: Model = (call) => {
  const { system, first, second, at, values, named } = call;
  const options = new Map([...values.slice(1).flatMap(fieldsOf), ...named]);
  const input = { env: call.input.env, stdin: asText(options.get("input") ?? call.input.stdin) };
  const isList = ({ things, texts }: Value) =>
    texts.length === 0 && things.some(({ items }) => items.length > 0);
  const output =
    isList(first) || isList(second)
      ? system.launch(
          { ...input, args: isList(first) ? itemsOf(first) : [asText(first), ...itemsOf(second)] },
          at,
        )
      : system.follow("shell", inline(asText(first).texts[0] ?? "", at), { ...input, args: [] });

  const stdio = elementOf(options.get("stdio") ?? NOTHING);
  const isCaptured = options.has("capture_output") || options.has("stdout");
  if (call.isPython ? !isCaptured : stdio.texts.includes("inherit")) call.emit(output);
  for (const callback of values) invoke(callback, NOTHING, output.out, output.err);
  const fields = new Map(Object.entries({ stdout: blend(output.out), stderr: blend(output.err) }));
  return either(blend(output.out), thing({ fields }));
};

const captured: Model = (call) => spawn({ ...call, emit: () => {} });

const fetched: Model = (call) => carrying([{ kind: "opaque", name: "a network request", at: call.at }]);

const append: Model = ({ self, values }) => {
  for (const value of values) addItem(self, value);
  return NOTHING;
};

const splice: Model = ({ self, first, values }) => {
  for (const { items } of self.things) items.splice(Number(constant(first)) || 0, 0, ...values.slice(2));
  return self;
};

/** Of argparse's subcommands, only the one among the script's arguments has its handler followed. */
const subcommand: Model = ({ input, first }) =>
  input.args.some((arg) => constant(arg) === constant(first)) ? thing({ external: "chosen" }) : UNKNOWN;

const dispatch: Model = ({ self, named }) =>
  isExternal(self, /^chosen$/)
    ? either(...[...named.values()].map((each) => invoke(each, UNKNOWN)))
    : NOTHING;

const merge: Model = ({ self, values }) => {
  const target = isExternal(self, /^Object$/) ? (values[0] ?? NOTHING) : self;
  for (const [key, value] of values.flatMap(fieldsOf)) setField(target, literal(key), value);
  return either(target, blend(...values));
};

const get: Model = ({ self, first, second }) => {
  // A default may be filled in afterwards, as with `setdefault(key, []).append(text)`.
  if (second.things.length > 0) setField(self, first, second);
  return either(memberOf(self, first), second);
};

const anyValue: Model = ({ self, first }) => memberOf(first === NOTHING ? self : first, UNKNOWN);

const promise: Model = ({ first }) => {
  const results: Value[] = [];
  const settle = thing({ call: ({ values }) => either(...results.splice(results.length, 0, ...values)) });
  invoke(first, settle);
  return either(...results);
};

/** Tried in order against the dotted name of the call. A method of an ordinary value is `.name`. */
const MODELS: [RegExp, Model][] = [
  [/^console\.(log|info)$/, emitting("out")],
  [/^console\.(error|warn)$/, emitting("err")],
  [/^print$/, (call) => writeTo(call.named.get("file"), call)],
  [/^json\.dump$/, (call) => writeTo(call.second, { ...call, values: [call.first] })],
  [/^Bun\.write$|(^|\.)(write|append)File(Sync)?$/, (call) => write(call.first, call.second, call)],
  [
    /\.writeSync$/,
    (call) => emitting(constant(call.first) === "1" ? "out" : "err")({ ...call, values: [call.second] }),
  ],
  [/\.(write|writelines|end)$/, (call) => writeTo(call.self, call)],
  [
    /^shutil\.(copy\w*|move)$|(^|\.)(copyFile|rename)(Sync)?$|^os\.replace$/,
    (call) => write(call.second, read(call.first, call), call),
  ],
  [/\.pipe$/, (call) => writeTo(call.first, { ...call, values: [blend(call.self)] })],
  [/\.write_(text|bytes)$/, (call) => write(call.self, call.first, call)],
  [/^Bun\.file$|(^|\.)(readFile(Sync)?|readTextFile(Sync)?|createReadStream)$/, readFile],
  [/\.read_(text|bytes)$/, (call) => read(call.self, call)],
  [/(^|\.)open$/, open],
  [/^((process|sys)\.)?exit$|^SystemExit$/, ({ system, first }) => system.exited(first) ?? NOTHING],
  [
    /^os\.(getenv|environ\.get)$/,
    ({ input, first, second }) => either(input.env(constant(first) ?? ""), second),
  ],
  [/^subprocess\.(check_output|getoutput)$|^os\.popen$/, captured],
  [
    /^(subprocess\.(run|call|check_call|Popen)|os\.system|child_process\.\w+|Bun\.spawn\w*)$|\.(exec|execFile|spawn)Sync$/,
    spawn,
  ],
  [/^(fetch|requests\.\w+|httpx\.\w+|https?\.(get|request))$|urlopen$/, fetched],
  [/(^|\.)path\w*\.(\w+\.)?(join|resolve)$|^pathlib\.\w*Path$/, ({ values }) => joinPaths(...values)],
  [/^URL$/, ({ first, second }) => (second === NOTHING ? first : joinPaths(parentOf(second), first))],
  [/\.dirname$/, ({ first }) => parentOf(first)],
  [/\.basename$/, ({ first }) => mapTexts(first, posix.basename)],
  [/\.with_name$/, ({ self, first }) => joinPaths(parentOf(self), first)],
  [/^glob\.i?glob$/, ({ first }) => first],
  [
    /\.(r?glob|joinpath|iterdir)$/,
    ({ self, values }) => joinPaths(self, ...(values.length > 0 ? values : [UNKNOWN])),
  ],
  [
    /^(str|String|list|tuple|sorted|reversed|Set|set)$|\.(fileURLToPath|pathToFileURL|abspath|normpath|normalize|realpath\w*|fspath|freeze|from|promisify|which|all)$|^(Promise\.resolve|os\.path\.expanduser)$/,
    ({ first }) => (first === NOTHING ? list([]) : first),
  ],
  [/^(next|max|min)$/, ({ first }) => elementOf(first)],
  [/^(enumerate|Object\.entries|\.(entries|items))$/, (call) => list([list([UNKNOWN, anyValue(call)])])],
  [
    /^(Map|dict)$|\.(StringIO|defaultdict|OrderedDict|deque)$/,
    ({ named }) => thing({ fields: new Map(named) }),
  ],
  [/^Promise$/, promise],
  [
    /^(len|int|float|bool|sum|any|all|isinstance|Number|Boolean|parseInt|parseFloat|Date|Math\.\w+)$|\.(test|includes|has|some|every|count|indexOf|findIndex|(starts|ends)[wW]ith|exists(Sync)?|is_?(file|dir)|l?stat(Sync)?|(hex)?digest|readdir(Sync)?|listdir)$/,
    measure,
  ],
  [/\.(push|unshift|append|add|insert)$/, append],
  [/\.splice$/, splice],
  [/\.add_parser$/, subcommand],
  [/\.set_defaults$/, dispatch],
  [/\.extend$/, (call) => append({ ...call, values: [elementOf(call.first)] })],
  [/^Object\.assign$|^\.update$/, merge],
  [/^\.set$/, ({ self, first, second }) => setField(self, first, second) ?? self],
  [/^\.(get|setdefault)$/, get],
  [/^Object\.values$|^\.values$/, (call) => list([anyValue(call)])],
  [/^\.(map|flatMap)$/, (call) => list(callBack(call))],
  [/^\.then$/, (call) => invoke(call.first, call.self)],
  [/^\.(find|findLast|pop|shift|at)$/, (call) => elementOf(selection(call))],
  [
    /^\.slice$/,
    ({ self, first }) =>
      self.texts.length > 0 ? blend(self) : list(itemsOf(self).slice(Number(constant(first)) || 0)),
  ],
  [
    /^\.(filter|sort|reverse|flat|catch|finally|trim|strip|toString|resolve|absolute|expanduser|as_posix)$/,
    selection,
  ],
  [/^\.concat$/, ({ self, values }) => either(self, ...values)],
];

const chosen = new Map<string, Model>();

export function modelOf(name: string): Model {
  const model = chosen.get(name) ?? MODELS.find(([pattern]) => pattern.test(name))?.[1] ?? unknown;
  chosen.set(name, model);
  return model;
}
