// What the standard libraries of Node and Python do with the text that passes through them.
import { posix } from "node:path";
import type { Spot } from "../report.ts";
import { addItem, elementOf, fieldOf, fieldsOf, isCallable, itemsOf, memberOf, setField } from "./objects.ts";
import { byName, contentOf, type Input, inline, type Output, SILENCE, type System } from "./process.ts";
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

const copy: Model = (call) => write(call.second, read(call.first, call), call);

const same: Model = ({ first }) => (first === NOTHING ? list([]) : first);

const slice: Model = ({ self, first }) =>
  self.texts.length > 0 ? blend(self) : list(itemsOf(self).slice(Number(constant(first)) || 0));

const writeToDescriptor: Model = (call) =>
  emitting(constant(call.first) === "1" ? "out" : "err")({ ...call, values: [call.second] });

const exit: Model = ({ system, first }) => {
  system.exited(first);
  return NOTHING;
};

const put: Model = ({ self, first, second }) => {
  setField(self, first, second);
  return self;
};

/** By dotted name. `.name` is a method of an ordinary value, and `*.name` is that or any module's function. */
const MODELS = byName<Model>([
  // Output
  ["console.log console.info", emitting("out")],
  ["console.error console.warn", emitting("err")],
  ["print", (call) => writeTo(call.named.get("file"), call)],
  ["json.dump", (call) => writeTo(call.second, { ...call, values: [call.first] })],
  ["*.write *.writelines *.end", (call) => writeTo(call.self, call)],
  ["*.pipe", (call) => writeTo(call.first, { ...call, values: [blend(call.self)] })],
  ["*.writeSync", writeToDescriptor],

  // Files
  ["Bun.file *.readFile *.readFileSync *.readTextFile *.readTextFileSync *.createReadStream", readFile],
  ["*.read_text *.read_bytes", (call) => read(call.self, call)],
  ["open *.open", open],
  ["Bun.write *.writeFile *.writeFileSync", (call) => write(call.first, call.second, call)],
  ["*.appendFile *.appendFileSync", (call) => write(call.first, call.second, call)],
  ["*.write_text *.write_bytes", (call) => write(call.self, call.first, call)],
  ["shutil.copy shutil.copy2 shutil.copyfile shutil.move os.replace", copy],
  ["*.copyFile *.copyFileSync *.rename *.renameSync", copy],

  // Paths
  ["path.join path.resolve path.posix.join os.path.join pathlib.Path", ({ values }) => joinPaths(...values)],
  ["URL", ({ first, second }) => (second === NOTHING ? first : joinPaths(parentOf(second), first))],
  ["*.dirname", ({ first }) => parentOf(first)],
  ["*.basename", ({ first }) => mapTexts(first, posix.basename)],
  ["*.with_name", ({ self, first }) => joinPaths(parentOf(self), first)],
  ["*.glob *.rglob *.joinpath", ({ self, values }) => joinPaths(self, ...values)],
  ["*.iterdir", ({ self }) => joinPaths(self, UNKNOWN)],
  ["glob.glob glob.iglob os.path.expanduser *.fileURLToPath *.pathToFileURL *.which *.fspath", same],
  ["*.abspath *.normpath *.normalize *.realpath *.realpathSync", same],
  [".resolve .absolute .expanduser .as_posix", selection],

  // Processes
  ["exit process.exit sys.exit SystemExit", exit],
  [
    "os.getenv os.environ.get",
    ({ input, first, second }) => either(input.env(constant(first) ?? ""), second),
  ],
  ["subprocess.run subprocess.call subprocess.check_call subprocess.Popen os.system", spawn],
  ["child_process.exec child_process.execFile child_process.spawn child_process.fork Bun.spawn", spawn],
  ["*.execSync *.execFileSync *.spawnSync", spawn],
  ["subprocess.check_output subprocess.getoutput os.popen", captured],
  ["fetch requests.get requests.post httpx.get httpx.post *.urlopen", fetched],
  ["http.get http.request https.get https.request", fetched],
  ["*.add_parser", subcommand],
  ["*.set_defaults", dispatch],

  // Lists, maps and promises
  ["str String list tuple sorted reversed Set set Promise.resolve *.freeze *.from *.promisify *.all", same],
  [
    "Map dict *.StringIO *.defaultdict *.OrderedDict *.deque",
    ({ named }) => thing({ fields: new Map(named) }),
  ],
  ["next max min", ({ first }) => elementOf(first)],
  ["enumerate Object.entries .entries .items", (call) => list([list([UNKNOWN, anyValue(call)])])],
  ["Object.values .values", (call) => list([anyValue(call)])],
  ["Object.assign .update", merge],
  ["*.push *.unshift *.append *.add *.insert", append],
  ["*.extend", (call) => append({ ...call, values: [elementOf(call.first)] })],
  ["*.splice", splice],
  [".slice", slice],
  [".set", put],
  [".get .setdefault", get],
  [".map .flatMap", (call) => list(callBack(call))],
  [".find .findLast .pop .shift .at", (call) => elementOf(selection(call))],
  [".filter .sort .reverse .flat .catch .finally .trim .strip .toString", selection],
  [".concat", ({ self, values }) => either(self, ...values)],
  ["Promise", promise],
  [".then", (call) => invoke(call.first, call.self)],

  // Results that hold none of the text
  ["len int float bool sum any all isinstance Number Boolean parseInt parseFloat Date", measure],
  ["Math.min Math.max Math.round Math.floor Math.ceil *.digest *.hexdigest *.count", measure],
  ["*.test *.includes *.has *.some *.every *.indexOf *.findIndex", measure],
  ["*.startsWith *.endsWith *.startswith *.endswith", measure],
  ["*.exists *.existsSync *.is_file *.is_dir *.isfile *.isdir *.stat *.statSync *.lstatSync", measure],
  ["*.readdir *.readdirSync *.listdir", measure],
]);

export function modelOf(name: string): Model {
  return MODELS.get(name) ?? MODELS.get(`*${name.slice(name.lastIndexOf("."))}`) ?? unknown;
}
