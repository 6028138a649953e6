/** Judges a program in a scripting language by its text, its local imports and the commands that it starts. */
import { dirname } from "node:path";
import { type Command, programName } from "../command.ts";
import type { Content } from "../effects.ts";
import { isUnknown, type Scope } from "../scope.ts";
import type { Shell } from "../shell.ts";
import { INTERPRETERS, type Language, NOT_RUNNING } from "../tables/languages.ts";
import { ADDRESS_LOADER, NETWORK_MODULE } from "../tables/packages.ts";
import { SUBCOMMANDS } from "../tables/programs.ts";
import { type Code, readCode } from "./code.ts";
import { entryFiles, isQuiet, isStandard, localFiles } from "./modules.ts";
import { isNew, textOf } from "./sources.ts";

const ADDRESS = /^(https?|ftp|wss?|s3|gs|hf):\/\/(?!(www\.w3|json-schema|schemas?)\.)/;

export async function interpret(shell: Shell, command: Command, scope: Scope, input: Content): Promise<void> {
  const { row: language, depth = 0 } = command.lookUp(INTERPRETERS) ?? {};
  if (!language) return;
  const { program, words } = command;
  const isModule = program === "python" && command.without(command.from(0)).args.includes("-m");
  const started = isModule ? words.slice(words.indexOf("-m") + 1) : command.from(depth);
  const [script = "-", ...args] = started;
  const own = command.without(started);
  if (own.has(NOT_RUNNING.get(program))) return;
  const [task] = own.values("--run");
  if (task) return shell.run(["npm", "run", task], scope);

  const inline = command.operands[0] === "eval" ? [script] : own.values(language.inline);
  const file = inline.length > 0 ? undefined : script === "-" ? input.file : script;
  // Such as `python manage.py test`, or our own program.
  if (file && SUBCOMMANDS.has(programName(`./${file}`))) return shell.run([`./${file}`, ...args], scope);
  const name = file === script ? command.without(args).words.join(" ") : program;
  const run = new Run(shell, scope, language, name, file === script ? args : command.operands);
  await run.imports(own.values(language.preload), scope.folder);

  if (file === undefined) {
    const text = inline.length > 0 ? inline.join("\n") : input.text;
    if (text === undefined || isUnknown(text.trim())) return shell.exposes(program);
    await run.code(text, scope.folder, true);
  } else if (isModule) {
    const files = localFiles(shell, language, `${file}.__main__`, scope.folder, scope, []);
    if (files.length === 0 && !isQuiet(language, file)) return shell.run(started, scope);
    await run.files(files, true);
  } else {
    const path = scope.locate(file).at(-1);
    const files = path === undefined ? [] : entryFiles(shell, language, path);
    if (files.length === 0) return shell.exposes(name, file === script && !isUnknown(file));
    await run.files(files, true);
  }
  run.finish();
}

/** One run of an interpreter. */
class Run {
  readonly #entries: Code[] = [];
  #isOutside = false;
  #hasAddress: boolean;
  /** PHP opens an address as it does a file. Other languages need a module for that. */
  #canLoadAddresses: boolean;

  constructor(
    private readonly shell: Shell,
    private readonly scope: Scope,
    private readonly language: Language,
    private readonly name: string,
    private readonly args: readonly string[],
  ) {
    this.#hasAddress = args.some((arg) => ADDRESS.test(arg));
    this.#canLoadAddresses = language.name === "php";
  }

  async files(paths: readonly string[], isEntry = false): Promise<void> {
    for (const path of paths) {
      if (this.#isOutside && !isEntry) return;
      const text = textOf(this.shell, path);
      if (text === undefined) this.#exposes(true);
      else if (isNew(this.shell, path, text, ...(isEntry ? this.args : [])))
        await this.code(text, dirname(path), isEntry);
    }
  }

  async code(text: string, folder: string, isEntry: boolean): Promise<void> {
    const code = readCode(text, this.language);
    if (isEntry) this.#entries.push(code);
    this.#hasAddress ||= code.strings.some((each) => ADDRESS.test(each));
    if (code.reaches || code.isOpaque) this.#exposes(!code.reaches);
    for (const words of code.commands) {
      if (words[0]?.startsWith("$")) this.#exposes(true);
      else await this.shell.run(words.length > 1 ? words : ["eval", ...words], this.scope.child());
    }
    await this.imports(code.imports, folder, code.strings);
  }

  async imports(names: readonly string[], folder: string, strings: readonly string[] = []): Promise<void> {
    for (const name of names) {
      this.#canLoadAddresses ||= ADDRESS_LOADER.test(name);
      if (isStandard(this.language, name) || /\.(json|css|svg|txt|md)$/.test(name)) continue;
      // A project's own `openai.py` is likely to import the package of that name.
      const isShadowed = this.language.name === "python" && NETWORK_MODULE.test(name.split(".")[0] ?? "");
      const files = isShadowed
        ? []
        : localFiles(this.shell, this.language, name, folder, this.scope, strings);
      if (files.length > 0) await this.files(files);
      else if (!isQuiet(this.language, name)) this.#exposes(!NETWORK_MODULE.test(name));
    }
  }

  finish(): void {
    const { scope, args } = this;
    const { effects } = this.shell;
    if (this.#canLoadAddresses && this.#hasAddress) this.#exposes(false);
    for (const { files, outputs, writes, strings } of this.#entries) {
      effects.shows(files, scope);
      // Which of the files that it names it writes, only the run can tell.
      const named = [...files, ...args.filter((arg) => /\.\w+$/.test(arg))];
      for (const word of writes ? named : []) effects.edits(word, scope, strings);
      for (const word of outputs) effects.fills(word, scope, { fetched: this.#isOutside });
    }
  }

  /** To declare an interpreter local, without a script's name, would let everything through. */
  #exposes(isMerelyUnknown: boolean): void {
    this.#isOutside = true;
    this.shell.exposes(this.name, isMerelyUnknown && this.name.includes(" "));
  }
}
