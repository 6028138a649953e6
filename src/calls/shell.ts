/** Follows a shell command through everything that it runs, and notes what each part does. */
import { Command } from "./command.ts";
import { changedBy, copiedBy, listedBy, patchedBy, shownBy, workFolderOf } from "./files.ts";
import { asksForHelp, isLocal } from "./programs.ts";
import type { Allowances, Outside, Reading } from "./reading.ts";
import { isFolder, isUnknown, Scope } from "./scope.ts";
import { searchedBy } from "./searches.ts";
import { parseBash } from "./syntax/bash.ts";
import type { Step } from "./syntax/step.ts";
import { COMMITTING } from "./tables/files.ts";
import { COMMAND_SETTING, NETWORK, STEERING_VARIABLES } from "./tables/programs.ts";
import { DETACHING } from "./tables/wrappers.ts";
import type { ToolCall } from "./tool-call.ts";
import { linesIn, unwrap } from "./wrappers.ts";

export const MAX_SOURCE_LENGTH = 256 * 1024;
const MAX_COMMANDS = 5000;
const SETTING = /^([\w.]+)=(.*)$/s;

/** What passes along a pipe. */
export interface Stream {
  /** Its text, where the command spells that out. */
  readonly text?: string;
  /** The file that it comes from. */
  readonly file?: string;
  readonly fetched?: boolean;
}

/** What a file holds once the command has written it: a text, another file's content, or neither if unknown. */
export interface Written extends Stream {
  readonly appends?: boolean;
}

export async function readShell(
  call: ToolCall & { kind: "shell" },
  cwd: string,
  allowances: Allowances,
): Promise<Reading> {
  const shell = new Shell(call.tool, allowances.localCommands);
  const scope = new Scope(cwd).child(call.cwd || undefined);
  shell.enters(scope.folders);
  await shell.source(call.command, scope, call.powershell);
  const { reads, writes, saves, searches, folders } = shell;
  return {
    call,
    outside: shell.outside,
    reads: [...reads],
    writes: [...writes],
    saves: [...saves],
    searches: [...searches],
    folders: [...folders],
    bookkeeping: shell.bookkeeping,
    selectsPlan: shell.selectsPlan || /\b(PLAN_ID|PWF_PLAN_ROOT)\b/.test(call.command),
    background: shell.background || call.background === true,
    commits: shell.commits,
  };
}

export class Shell {
  outside: Outside | undefined;
  readonly reads = new Set<string>();
  readonly writes = new Set<string>();
  readonly saves = new Set<string>();
  readonly searches = new Set<string>();
  readonly folders = new Set<string>();
  readonly bookkeeping: (readonly string[])[] = [];
  selectsPlan = false;
  background = false;
  commits = false;

  readonly written = new Map<string, Written>();
  /** Scripts and recipes that have been judged, so that each is read once. */
  readonly followed = new Set<string>();
  /** How often outside content has come in. A step during which this grows prints some. */
  #fetches = 0;
  #commands = 0;
  readonly #fetchedVariables = new Set<string>();
  /** What a word whose value is not known may name. */
  readonly #listed = new Set<string>();

  constructor(
    private readonly tool: string,
    private readonly localCommands: readonly string[],
  ) {}

  /** Notes a way outside. The first is the one to name, unless declaring it local would not help. */
  exposes(command?: string, isDeclarable = false): void {
    this.#fetches++;
    if (this.outside && (isDeclarable || !this.outside.declarable)) return;
    this.outside = { kind: "call", tool: this.tool, command, ...(isDeclarable && { declarable: true }) };
  }

  enters(folders: readonly string[]): void {
    for (const folder of folders) {
      if (folder.includes("*")) this.selectsPlan = true;
      else this.folders.add(folder);
    }
  }

  shows(words: readonly string[], scope: Scope): void {
    for (const word of words) addAll(this.reads, isUnknown(word) ? this.#listed : scope.locate(word));
  }

  mayChange(word: string, scope: Scope): void {
    addAll(this.writes, isUnknown(word) ? this.#listed : scope.locate(word));
  }

  changes(word: string, scope: Scope, content: Written): void {
    this.mayChange(word, scope);
    const path = scope.locate(word).at(-1);
    if (path === undefined) return;
    if (content.fetched) this.saves.add(path);
    const before = content.appends ? this.written.get(path) : undefined;
    const isKnown = before?.text !== undefined && content.text !== undefined;
    this.written.set(
      path,
      before ? (isKnown ? { ...before, text: `${before.text}\n${content.text}` } : {}) : content,
    );
  }

  async source(text: string, scope: Scope, isPowerShell = false, script?: string): Promise<void> {
    if (text.length > MAX_SOURCE_LENGTH) return this.exposes();
    const parse = isPowerShell ? (await import("./syntax/powershell.ts")).parsePowerShell : parseBash;
    let steps: Step[];
    try {
      steps = parse(text);
    } catch {
      return this.exposes(script, script !== undefined);
    }
    await this.#steps(steps, scope);
  }

  async #steps(steps: readonly Step[], scope: Scope, input: Stream = {}): Promise<void> {
    let output: Stream = {};
    for (const step of steps)
      output = await this.#step(step, scope, step.piped ? output : { fetched: input.fetched });
  }

  async #step(step: Step, outer: Scope, piped: Stream): Promise<Stream> {
    if (this.#isSpent()) return {};
    const fetchesBefore = this.#fetches;
    if (step.background) this.background = true;
    if (step.defines) outer.functions.set(step.defines.name, step.defines.body);
    if (step.inner?.length) await this.#steps(step.inner, outer.child(), piped);
    if (step.loop) await this.#loop(step.loop, outer);

    const inputs = outer.expandAll(step.inputs ?? []);
    const outputs = (step.outputs ?? []).map(({ path, appends }) => ({ path: outer.expand(path), appends }));
    const socket = [...inputs, ...outputs.map(({ path }) => path)].find((path) =>
      /^\/dev\/(tcp|udp)\//.test(path),
    );
    if (socket) this.exposes(socket.slice(0, "/dev/tcp".length));
    this.shows(inputs, outer);

    const typed = [...(step.words ?? []), step.stdin ?? ""];
    const fetched =
      piped.fetched ||
      this.#fetches > fetchesBefore ||
      [...this.#fetchedVariables].some((name) =>
        typed.some((word) => word.includes(`$${name}`) || word.includes(`\${${name}`)),
      );
    const scope = step.words && step.settings?.length ? outer.child() : outer;
    for (const [name, value] of step.settings ?? []) {
      if (fetched) this.#fetchedVariables.add(name);
      await this.#set(name, outer.expand(value), scope, step.conditional);
    }

    const input = { text: step.stdin ?? piped.text, file: inputs[0] ?? piped.file, fetched };
    const words = outer.expandAll(step.words ?? []);
    await this.run(words, scope, input, step);
    const output = { ...printedBy(words, input), fetched: fetched || this.#fetches > fetchesBefore };
    for (const { path, appends } of outputs)
      this.changes(path, outer, {
        ...output,
        file: output.file && outer.locate(output.file).at(-1),
        appends,
      });
    return output;
  }

  async #loop({ name, values, body }: NonNullable<Step["loop"]>, scope: Scope): Promise<void> {
    for (const value of scope.expandAll(values)) {
      scope.variables.set(name, value);
      await this.#steps(body, scope);
    }
  }

  async #set(name: string, value: string, scope: Scope, isConditional = false): Promise<void> {
    if (STEERING_VARIABLES.has(name) || (name === "PATH" && /(^|:)\.?(:|$)/.test(value))) this.exposes(name);
    if (COMMAND_SETTING.test(name)) await this.source(value, scope.child());
    if (name === "PWF_PLAN_ROOT") this.enters(scope.locate(value));
    const before = scope.variables.get(name);
    const isInDoubt = isConditional && before !== undefined && before !== value;
    if (isInDoubt)
      addAll(
        this.#listed,
        [before, value].flatMap((word) => scope.locate(word)),
      );
    scope.variables.set(name, isInDoubt ? `$${name}` : value);
  }

  /** Judges one command, and whatever it starts. */
  async run(words: readonly string[], outer: Scope, input: Stream = {}, step: Step = {}): Promise<void> {
    const [first, ...args] = words;
    if (first === undefined || this.#isSpent()) return;
    const [, name, value = ""] = SETTING.exec(first) ?? [];
    if (name) {
      const scope = outer.child();
      await this.#set(name, value, scope);
      return this.run(args, scope, input);
    }
    if (await this.#runBuiltin(first, args, outer, step)) return;

    const whole = new Command(words);
    const wrapping = unwrap(whole);
    const command = wrapping?.outer ?? whole;
    const folder = workFolderOf(command);
    const scope = folder === undefined ? outer : outer.child(folder);
    this.enters(scope.folders);

    const fetchesBefore = this.#fetches;
    const isDeclared = this.#isDeclared(whole);
    addAll(
      this.#listed,
      listedBy(command).flatMap((word) => scope.locate(word)),
    );
    if (!isDeclared) {
      for (const line of linesIn(command)) await this.source(line, scope.child());
      if (wrapping)
        for (const inner of wrapping.inner) await this.run(inner, scope, input, { piped: step.piped });
      else await this.#judge(command, scope, input);
    }
    this.#noteActs(whole, scope);
    if (!wrapping)
      this.#noteFiles(
        command,
        scope,
        { ...input, fetched: input.fetched || this.#fetches > fetchesBefore },
        step,
      );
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
      this.enters(scope.folders.slice(-1));
    } else if (/^(export|local|declare|readonly|typeset)$/.test(name)) {
      for (const [, variable, value = ""] of args.map((arg) => SETTING.exec(arg) ?? []))
        if (variable) await this.#set(variable, value, scope, step.conditional);
    } else if (name === "shift") {
      scope.args = step.conditional ? undefined : scope.args?.slice(Number(args[0] ?? 1));
    } else return false;
    return true;
  }

  async #judge(command: Command, scope: Scope, input: Stream): Promise<void> {
    const { program } = command;
    for (const setting of program === "git" ? command.values("-c") : []) {
      const [, name = "", value = ""] = SETTING.exec(setting) ?? [];
      if (name.startsWith("alias.")) this.exposes(program);
      else await this.#set(name, value, scope.child());
    }
    if (isLocal(command) || asksForHelp(command)) return;
    if (command.isIn(NETWORK)) return this.exposes(program);
    const { launch } = await import("./scripts/launch.ts");
    await launch(this, command, scope, input);
  }

  #noteActs(command: Command, scope: Scope): void {
    const { program, args, operands } = command;
    if (DETACHING.has(program)) this.background = true;
    if (command.isIn(COMMITTING)) this.commits = true;
    if (program === "git" && /^worktree (add|move)$/.test(operands.slice(0, 2).join(" ")))
      this.enters(scope.locate(operands[operands[1] === "add" ? 2 : 3] ?? "."));
    if (program !== "plankeep") return;
    this.bookkeeping.push(args);
    if (operands[0] === "use") this.selectsPlan = true;
  }

  #noteFiles(command: Command, scope: Scope, input: Stream, step: Step): void {
    const searched = searchedBy(command, scope, step.piped === true);
    addAll(this.searches, searched);
    this.shows(shownBy(command), scope);

    const isPatch = /^(apply_?patch|patch)$/.test(command.program) || command.operands[0] === "apply";
    const changed = changedBy(command, (word) => scope.locate(word).some(isFolder));
    const [source, ...others] =
      copiedBy(command)?.sources.flatMap((word) => scope.locate(word).slice(-1)) ?? [];
    const content =
      command.program === "tee"
        ? { text: input.text, appends: command.has("-a --append") }
        : source !== undefined && others.length === 0
          ? (this.written.get(source) ?? { file: source })
          : {};
    const fetched = input.fetched || (source !== undefined && this.saves.has(source));
    for (const word of [...changed, ...(isPatch ? patchedBy(input.text ?? "") : [])])
      this.changes(word, scope, { ...content, fetched });
  }

  #isDeclared({ program, words, args }: Command): boolean {
    return this.localCommands.some((start) => {
      const [first, ...rest] = start.split(" ");
      const isSame = (a: string, b = "") => a.replace(/^\.\//, "") === b.replace(/^\.\//, "");
      return (
        (first === program || first === words[0]) && rest.every((word, index) => isSame(word, args[index]))
      );
    });
  }

  #isSpent(): boolean {
    if (++this.#commands > 2 * MAX_COMMANDS) this.exposes();
    return this.#commands > 2 * MAX_COMMANDS;
  }
}

/** The output of the few commands by which a script is written on the spot. */
function printedBy([program, ...args]: readonly string[], input: Stream): Stream {
  if (args.some(isUnknown)) return {};
  if (program === "echo" || program === "printf")
    return {
      text: args
        .join(" ")
        .replace(/^(-[neE]+|%s(\\n)?) /, "")
        .replaceAll("\\n", "\n"),
    };
  if (program === "cat" && args.length === 1) return { file: args[0] };
  return program === "tee" || (program === "cat" && args.length === 0) ? input : {};
}

function addAll(set: Set<string>, items: Iterable<string>): void {
  for (const item of items) set.add(item);
}
