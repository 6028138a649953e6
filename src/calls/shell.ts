import { bestEffort } from "../error.ts";
import { Command } from "./command.ts";
import { type Content, Effects } from "./effects.ts";
import { workFolderOf } from "./files.ts";
import { asksForHelp, isLocal } from "./programs.ts";
import { isUnknown, type Scope } from "./scope.ts";
import { parsePlain } from "./syntax/plain.ts";
import { MAX_SOURCE_LENGTH, type Step } from "./syntax/step.ts";
import { COMMAND_SETTING, NETWORK, STEERING_VARIABLES } from "./tables/programs.ts";
import { linesIn, unwrap } from "./wrappers.ts";

/** Loops and functions multiply a script, so the words that are followed have a limit of their own. */
const MAX_WORDS = 50_000;
const SETTING = /^([\w.]+)=(.*)$/s;
const SOCKET = /^\/dev\/(tcp|udp)(?=\/)/;

/** Judges a command that the tables cannot settle. */
type Launch = (shell: Shell, command: Command, scope: Scope, input: Content) => Promise<void>;

/** Follows a shell command through everything that it would run, and runs none of it. */
export class Shell {
  readonly effects = new Effects();
  /** Each way outside that was found. */
  readonly exposures: { readonly command?: string; readonly declarable?: true }[] = [];
  /** Scripts and recipes that have been judged, so that each is read once. */
  readonly followed = new Set<string>();
  readonly #fetchedVariables = new Set<string>();
  #words = 0;

  constructor(
    private readonly localCommands: readonly string[],
    private readonly launch: Launch,
  ) {}

  exposes(command?: string, isDeclarable = false): void {
    this.exposures.push(isDeclarable ? { command, declarable: true } : { command });
  }

  /** `script` names the file that the text is from. */
  async source(text: string, scope: Scope, isPowerShell = false, script?: string): Promise<void> {
    if (text.length > MAX_SOURCE_LENGTH) return this.exposes();
    const steps = await parse(text, isPowerShell);
    if (steps) await this.#steps(steps, scope);
    else this.exposes(script, script !== undefined);
  }

  async #steps(steps: readonly Step[], scope: Scope, { fetched }: Content = {}): Promise<void> {
    let output: Content = {};
    for (const step of steps) output = await this.#step(step, scope, step.piped ? output : { fetched });
  }

  /** Returns what the step prints. */
  async #step(step: Step, scope: Scope, piped: Content): Promise<Content> {
    this.#spend(1);
    const known = this.exposures.length;
    const hasFetched = () => piped.fetched || this.exposures.length > known || this.#usesFetched(step);
    if (step.background) this.effects.background = true;
    if (step.defines) scope.functions.set(step.defines.name, step.defines.body);
    if (step.inner?.length) await this.#steps(step.inner, scope.child(), piped);
    if (step.loop) await this.#loop(step.loop, scope);

    const inputs = scope.expandAll(step.inputs ?? []);
    this.effects.shows(inputs, scope);
    for (const path of [...inputs, ...(step.outputs ?? []).map(({ path }) => path)])
      if (SOCKET.test(path)) this.exposes(SOCKET.exec(path)?.[0]);

    const own = step.words && step.settings?.length ? scope.child() : scope;
    for (const [name, value] of step.settings ?? []) {
      if (hasFetched()) this.#fetchedVariables.add(name);
      await this.#set(name, scope.expand(value), own, step.conditional);
    }

    const words = scope.expandAll(step.words ?? []);
    const file = inputs[0] === undefined ? piped.file : scope.locate(inputs[0]).at(-1);
    const input = { text: step.stdin ?? piped.text, file, fetched: hasFetched() };
    await this.run(words, own, input, step);
    const output = { ...printedBy(words, scope, input), fetched: hasFetched() };
    for (const { path, appends } of step.outputs ?? [])
      this.effects.fills(scope.expand(path), scope, { ...output, appends });
    return output;
  }

  #usesFetched({ words = [], stdin = "" }: Step): boolean {
    if (this.#fetchedVariables.size === 0) return false;
    const used = [...words, stdin].join(" ").matchAll(/\$\{?(\w+)/g);
    return [...used].some(([, name = ""]) => this.#fetchedVariables.has(name));
  }

  async #loop({ name, values, body }: NonNullable<Step["loop"]>, scope: Scope): Promise<void> {
    for (const value of scope.expandAll(values)) {
      scope.variables.set(name, value);
      await this.#steps(body, scope);
    }
  }

  /** Sets a variable, or one of git's settings. */
  async #set(name: string, value: string, scope: Scope, isConditional = false): Promise<void> {
    if (STEERING_VARIABLES.has(name) || (name === "PATH" && /(^|:)\.?(:|$)/.test(value))) this.exposes(name);
    if (name.startsWith("alias.")) this.exposes("git");
    if (COMMAND_SETTING.test(name)) await this.source(value, scope.child());
    if (name === "PWF_PLAN_ROOT") this.effects.enters(scope.locate(value));
    const before = scope.variables.get(name);
    const isInDoubt = isConditional && before !== undefined && before !== value;
    if (isInDoubt) this.effects.lists([before, value], scope);
    scope.variables.set(name, isInDoubt ? `$${name}` : value);
  }

  async #setAll(words: readonly string[], scope: Scope, isConditional?: boolean): Promise<void> {
    for (const [, name, value = ""] of words.map((word) => SETTING.exec(word) ?? []))
      if (name) await this.#set(name, value, scope, isConditional);
  }

  /** Judges one command, and whatever it starts. */
  async run(words: readonly string[], outer: Scope, input: Content = {}, step: Step = {}): Promise<void> {
    const [first, ...args] = words;
    if (first === undefined) return;
    this.#spend(words.length);
    if (SETTING.test(first)) {
      const scope = outer.child();
      await this.#setAll([first], scope);
      return this.run(args, scope, input);
    }
    if (await this.#runBuiltin(first, args, outer, step)) return;

    const command = new Command(words);
    const wrapping = unwrap(command);
    const own = wrapping?.outer ?? command;
    const folder = workFolderOf(own);
    const scope = folder === undefined ? outer : outer.child(folder);
    this.effects.enters(scope.folders);
    this.effects.acts(own.program === "plankeep" ? command : own, scope);

    const known = this.exposures.length;
    if (own.program === "git") await this.#setAll(own.values("-c"), scope.child());
    for (const line of linesIn(own)) await this.source(line, scope.child());
    for (const inner of wrapping?.inner ?? []) await this.run(inner, scope, input, { piped: step.piped });
    if (!wrapping) await this.#judge(command, scope, input);
    if (this.localCommands.some((start) => command.startsWith(start))) this.exposures.length = known;
    const fetched = input.fetched || this.exposures.length > known;
    if (!wrapping) this.effects.handlesFiles(command, scope, { ...input, fetched }, step.piped === true);
  }

  async #judge(command: Command, scope: Scope, input: Content): Promise<void> {
    if (isLocal(command) || asksForHelp(command)) return;
    if (command.isIn(NETWORK)) this.exposes(command.program);
    else await this.launch(this, command, scope, input);
  }

  /** Carries out a command that changes the shell itself, if this is one. */
  async #runBuiltin(name: string, args: readonly string[], scope: Scope, step: Step): Promise<boolean> {
    const body = scope.functions.get(name);
    if (body) {
      const callersArgs = scope.args;
      // A function that calls itself runs nothing new.
      scope.functions.set(name, []);
      scope.args = args;
      await this.#steps(body, scope);
      scope.functions.set(name, body);
      scope.args = callersArgs;
    } else if (name === "popd" || (name === "cd" && args[0] === "-")) {
      scope.folders = scope.previous.pop() ?? scope.folders;
    } else if (name === "cd" || name === "pushd") {
      scope.enter(args.find((arg) => !arg.startsWith("-")) ?? scope.expand("~"), !step.conditional);
      this.effects.enters([scope.folder]);
    } else if (/^(export|local|declare|readonly|typeset)$/.test(name)) {
      await this.#setAll(args, scope, step.conditional);
    } else if (name === "shift") {
      scope.args = step.conditional ? undefined : scope.args?.slice(Number(args[0] ?? 1));
    } else return false;
    return true;
  }

  #spend(words: number): void {
    this.#words += words;
    if (this.#words > MAX_WORDS) throw new RangeError("The command is too long to follow");
  }
}

async function parse(text: string, isPowerShell: boolean): Promise<Step[] | undefined> {
  const plain = isPowerShell ? undefined : parsePlain(text);
  if (plain) return plain;
  const parseAny = isPowerShell
    ? (await import("./syntax/powershell.ts")).parsePowerShell
    : (await import("./syntax/bash.ts")).parseBash;
  return bestEffort(() => parseAny(text));
}

/** The output of the few commands by which a script is written on the spot. */
function printedBy([program, ...args]: readonly string[], scope: Scope, input: Content): Content {
  if (args.some(isUnknown)) return {};
  if (program === "echo" || program === "printf") {
    const text = args.join(" ").replace(/^(-[neE]+|%s(\\n)?) /, "");
    return { text: text.replaceAll("\\n", "\n") };
  }
  if (program === "cat" && args.length === 1) return { file: scope.locate(args[0] ?? "").at(-1) };
  return program === "tee" || (program === "cat" && args.length === 0) ? input : {};
}
