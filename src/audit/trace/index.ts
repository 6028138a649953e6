// Works out what a hook prints and writes, by reading its command and the scripts that it leads to.
import { posix } from "node:path";
import { upwards } from "../paths.ts";
import type { Spot } from "../report.ts";
import { folderOf, type Tree } from "../tree.ts";
import { invoke } from "./library.ts";
import { external, fieldOf, fieldsOf } from "./objects.ts";
import {
  type Code,
  type Input,
  inline,
  inTurn,
  type Language,
  type Output,
  printing,
  SILENCE,
  type System,
  TREE,
} from "./process.ts";
import { Script } from "./script.ts";
import { followShell } from "./shell.ts";
import { UTILITIES } from "./utilities.ts";
import {
  ANY,
  blend,
  type Cargo,
  carrying,
  constant,
  either,
  literal,
  NOTHING,
  thing,
  UNKNOWN,
  type Value,
} from "./value.ts";

const MAX_STEPS = 400_000;
const MAX_NESTING = 8;

export interface Write {
  readonly path: string;
  readonly cargo: readonly Cargo[];
  readonly at: Spot;
}

export interface Trace {
  /** What the hook prints for the host. Cargo with no outlet is plain output. */
  readonly printed: Value;
  readonly writes: readonly Write[];
}

export interface Setting {
  readonly at: Spot;
  readonly event: string;
  /** The folder of the plugin or project, and that of the skill. */
  readonly root: string;
  readonly skill?: string | undefined;
}

export function traceCommand(tree: Tree, setting: Setting, command: string, args?: readonly string[]): Trace {
  const quoted = args?.map((arg) => ` "${arg.replace(/["`\\]|\$(?!\{)/g, "\\$&")}"`).join("") ?? "";
  const tracer = new Tracer(tree, setting);
  return tracer.trace((input) => tracer.follow("shell", inline(command + quoted, setting.at), input));
}

/** Traces the handlers of an in-process plugin, each of which answers by changing its second argument. */
export function tracePlugin(
  tree: Tree,
  setting: Setting,
  events: readonly string[],
): (Trace & { event: string })[] {
  const tracer = new Tracer(tree, setting);
  const code = tracer.open(setting.at.file);
  if (!code) return [];
  const traces: (Trace & { event: string })[] = [];
  tracer.trace((input) => {
    const script = new Script(tracer, input, false);
    const exports = script.load(code);
    const factories = either(
      exports,
      ...fieldsOf(exports).flatMap(([, each]) => [each, fieldOf(each, "server")]),
    );
    const handlers = invoke(factories, external("plugin"));
    if (fieldsOf(handlers).length === 0) tracer.gap(setting.at, "The plugin's handlers could not be found.");
    for (const event of events) {
      const added: Value[] = [];
      invoke(fieldOf(handlers, event), UNKNOWN, thing({ absorb: (value) => void added.push(value) }));
      const cargo = blend(...added).cargo.map((each) => ({ ...each, outlet: "context" as const }));
      if (cargo.length > 0) traces.push({ event, printed: carrying(cargo), writes: [] });
    }
    return SILENCE;
  });
  return traces;
}

const INTERPRETERS: [RegExp, Language][] = [
  [/^(ba|z|da|k)?sh$/, "shell"],
  [/^(node|bun|deno|tsx|ts-node)$/, "javascript"],
  [/^(python[\d.]*|py)$/, "python"],
];
const EXTENSIONS: [RegExp, Language][] = [
  [/\.(ba|z)?sh$/, "shell"],
  [/\.[cm]?[jt]s$/, "javascript"],
  [/\.py$/, "python"],
];
const SCRIPT_NAME = /\.(\w*sh|[cm]?[jt]s|py|ps1|rb|pl|cmd|bat)$/;

const lookUp = (table: [RegExp, Language][], name: string) =>
  table.find(([pattern]) => pattern.test(name))?.[1];
const programName = (path: string) => posix.basename(path).replace(/\.exe$/, "");

function languageOf({ path = "", text }: Code): Language | undefined {
  const shebang = /^#!(.*)/.exec(text)?.[1]?.split(/\s+/) ?? [];
  const declared = shebang.map((word) => lookUp(INTERPRETERS, programName(word))).find(Boolean);
  // A file with no `#!` line goes to the shell, and one that starts with `:` is also a batch file.
  const isShell = shebang.length === 0 && (text.startsWith(":") || !posix.extname(path));
  return lookUp(EXTENSIONS, path) ?? declared ?? (isShell ? "shell" : undefined);
}

class Tracer implements System {
  readonly event: string;
  readonly #writes: Write[] = [];
  #steps = 0;
  #nesting = 0;
  #blocks = false;

  constructor(
    private readonly tree: Tree,
    private readonly setting: Setting,
  ) {
    this.event = setting.event;
  }

  trace(start: (input: Input) => Output): Trace {
    const stdin = carrying([{ kind: "payload", name: this.event, at: this.setting.at }]);
    try {
      const { out, err } = start({ args: [], stdin, env: (name) => this.#env(name) });
      // Hosts take standard error as the reason for a block, and otherwise only log it.
      const reason = carrying(this.#blocks ? err.cargo.map((each) => ({ ...each, outlet: "reason" })) : []);
      return { printed: reason.cargo.length > 0 ? either(out, reason) : out, writes: this.#writes };
    } catch (error) {
      // The step limit and the engine's own limits on depth and size all arrive as this error.
      if (!(error instanceof RangeError)) throw error;
      this.gap(this.setting.at, "A hook is too intricate to follow to its end.");
      return { printed: NOTHING, writes: this.#writes };
    }
  }

  #env(name: string): Value {
    const { root, skill } = this.setting;
    const folders = /PLUGIN_ROOT$/.test(name) ? [skill, root] : /SKILL_(DIR|ROOT)$/.test(name) ? [skill] : [];
    const known = folders.filter((folder) => folder !== undefined);
    return known.length > 0
      ? either(...known.map((folder) => literal((TREE + folder).slice(0, -1))))
      : UNKNOWN;
  }

  step(): void {
    if (++this.#steps > MAX_STEPS) throw new RangeError("Too many steps");
  }

  gap(at: Spot, reason: string): void {
    this.tree.note(at, reason);
  }

  exited(status: Value): void {
    this.#blocks ||= status.texts.includes("2");
  }

  wrote({ texts }: Value, { cargo }: Value, at: Spot): void {
    if (cargo.length > 0) this.#writes.push(...texts.map((path) => ({ path, cargo, at })));
  }

  follow(language: Language, code: Code, input: Input): Output {
    if (this.#nesting >= MAX_NESTING)
      return this.#unfollowed(code.spot(0), "Scripts start each other too deeply to follow.");
    this.#nesting++;
    const script = language === "shell" ? undefined : new Script(this, input, language === "python");
    script?.load(code);
    const output = script?.output ?? followShell(this, code, input);
    this.#nesting--;
    return output;
  }

  launch({ args: [program = UNKNOWN, ...args], ...rest }: Input, at: Spot): Output {
    const input = { ...rest, args };
    const names = program.texts.map(programName);
    const utility = names.map((name) => UTILITIES.get(name)).find(Boolean);
    const interpreter = names.map((name) => lookUp(INTERPRETERS, name)).find(Boolean);
    const own =
      interpreter || !program.texts.some((text) => text.includes("/")) ? undefined : this.locate(program);
    if (own) return this.#start(own, input);
    if (utility) return utility({ ...input, system: this, at });
    return this.#interpret(program, interpreter, input, at);
  }

  /** An interpreter, or a launcher such as `uv run`: the script is among the arguments or on standard input. */
  #interpret(program: Value, language: Language | undefined, input: Input, at: Spot): Output {
    const { args } = input;
    for (const [index, arg] of args.entries()) {
      const rest = { ...input, args: args.slice(index + 1) };
      const word = constant(arg) ?? "";
      if (!language && lookUp(INTERPRETERS, word))
        return this.launch({ ...input, args: args.slice(index) }, at);
      if (language && (language === "shell" ? /^-[a-z]*c$/ : /^(-[cep]|--eval)$/).test(word)) {
        const [source = UNKNOWN, ...others] = rest.args;
        return this.#inline(
          language,
          source,
          { ...input, args: others.slice(language === "shell" ? 1 : 0) },
          at,
        );
      }
      if (language && word === "-") return this.#inline(language, input.stdin, rest, at);
      if (word === "--version" || word === "-V") return printing(UNKNOWN);
      const isScript = arg.texts.some((text) => SCRIPT_NAME.test(text) || (language && text.includes("/")));
      if (!isScript) continue;
      const code = this.locate(arg);
      return code ? this.#start(code, rest, language) : this.#missing(arg, at);
    }
    if (language && args.length === 0) return this.#inline(language, input.stdin, input, at);
    if (program.texts.some((text) => SCRIPT_NAME.test(text))) return this.#missing(program, at);
    const name = program.texts.find((text) => text && text !== ANY);
    return printing(
      carrying([{ kind: "opaque", name: name ? `\`${programName(name)}\`` : "a computed command", at }]),
    );
  }

  #inline(language: Language, source: Value, input: Input, at: Spot): Output {
    const texts = source.texts.filter((text) => text !== ANY).slice(0, 1);
    if (texts.length === 0)
      return this.#unfollowed(at, "An interpreter is given code that is only known at run time.");
    const output = inTurn(texts.map((text) => this.follow(language, inline(text, at), input)));
    // Text that the shell pasted into the code may come out again, under any reply field that the code uses.
    const pasted = source.cargo.filter(({ kind }) => kind === "file");
    const outlet = output.out.cargo.find(({ kind }) => kind === "wording")?.outlet;
    return pasted.length === 0
      ? output
      : inTurn([output, printing(carrying(pasted.map((each) => (outlet ? { ...each, outlet } : each))))]);
  }

  #start(code: Code, input: Input, interpreter?: Language): Output {
    const language = languageOf(code) ?? interpreter;
    if (language) return this.follow(language, code, input);
    return this.#unfollowed(code.spot(0), "Only shell, JavaScript, TypeScript and Python are followed.");
  }

  #missing(path: Value, at: Spot): Output {
    const name = posix.basename(path.texts.find((text) => SCRIPT_NAME.test(text)) ?? path.texts[0] ?? ANY);
    return this.#unfollowed(at, `The script ${name} could not be found or read.`);
  }

  #unfollowed(at: Spot, reason: string): Output {
    this.gap(at, reason);
    return printing(UNKNOWN);
  }

  open(path: string): Code | undefined {
    const file = this.tree.has(path) ? this.tree.read(path) : undefined;
    const isMinified =
      file && file.text.length > 5000 && file.spot(file.text.length).line < file.text.length / 500;
    return isMinified ? this.tree.note(file.spot(0), "It is minified.") : file;
  }

  locate({ texts }: Value): Code | undefined {
    const exact = texts
      .map((text) => posix.normalize(text))
      .find((text) => text.startsWith(TREE) && this.tree.has(text.slice(TREE.length)));
    if (exact) return this.open(exact.slice(TREE.length));

    // Otherwise take the file whose path ends most like the one given, and then the one nearest to the hook.
    const { at, root } = this.setting;
    const near = folderOf(at.file).split("/");
    const candidates = texts.flatMap((text) => {
      const wanted = upwards(text);
      return this.tree
        .named(wanted[0] ?? "")
        .filter((path) => path.startsWith(root))
        .map((path) => ({
          path,
          likeness: agreeing(upwards(path), wanted),
          nearness: agreeing(path.split("/"), near),
        }));
    });
    const [best] = candidates.sort(
      (a, b) => b.likeness - a.likeness || b.nearness - a.nearness || a.path.length - b.path.length,
    );
    return best && this.open(best.path);
  }
}

/** How many leading parts two lists share. */
function agreeing(one: readonly string[], other: readonly string[]): number {
  const first = one.findIndex((part, index) => part !== other[index]);
  return first < 0 ? one.length : first;
}
