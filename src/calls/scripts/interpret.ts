/** Judges a program in a scripting language by its text, its local imports and the commands that it starts. */
import { dirname } from "node:path";
import { Command, programName } from "../command.ts";
import { isUnknown, type Scope } from "../scope.ts";
import type { Shell, Stream } from "../shell.ts";
import { INTERPRETERS, type Language, NOT_RUNNING } from "../tables/languages.ts";
import { NETWORK_MODULE } from "../tables/packages.ts";
import { SUBCOMMANDS } from "../tables/programs.ts";
import { type Code, readCode } from "./code.ts";
import { entryFiles, isQuiet, isStandard, localFiles } from "./modules.ts";
import { isNew, textOf } from "./sources.ts";

const ADDRESS = /^(https?|ftp|wss?|s3|gs|hf):\/\/(?!(www\.w3|json-schema|schemas?)\.)/;

export async function interpret(shell: Shell, command: Command, scope: Scope, input: Stream): Promise<void> {
  const { row: language, depth = 0 } = command.lookUp(INTERPRETERS) ?? {};
  if (!language) return;
  const { program, words } = command;
  const moduleAt =
    program === "python" && command.options.some(({ name, after }) => name === "-m" && after === 0)
      ? words.indexOf("-m")
      : -1;
  const [script = "", ...args] = moduleAt > 0 ? words.slice(moduleAt + 1) : command.from(depth);
  const own = new Command(
    words.slice(0, moduleAt > 0 ? moduleAt : words.length - command.from(depth).length),
  );
  if (own.has(NOT_RUNNING.get(program))) return;
  const [task] = own.values("--run");
  if (task) return shell.run(["npm", "run", task], scope);

  const inline = command.operands[0] === "eval" ? [script] : own.values(language.inline);
  const file = inline.length > 0 ? undefined : script === "" || script === "-" ? input.file : script;
  const name = file === undefined ? program : words.slice(0, words.length - args.length).join(" ");
  const run = new Run(shell, scope, language, name, file === undefined ? command.operands : args);
  await run.imports(own.values(language.preload), scope.folder);

  if (file === undefined) {
    const text = inline.length > 0 ? inline.join("\n") : input.text;
    if (text === undefined || isUnknown(text.trim())) return shell.exposes(program);
    await run.code(text, scope.folder, true);
  } else if (
    programName(file) === "plankeep" ||
    SUBCOMMANDS.has(programName(`./${file}`)) ||
    file.includes(".bin/")
  ) {
    return shell.run([`./${file}`, ...args], scope);
  } else if (moduleAt > 0) {
    const files = localFiles(shell, language, `${file}.__main__`, scope.folder, scope, []);
    if (files.length === 0 && !isQuiet(language, file)) return shell.run([file, ...args], scope);
    await run.files(files, true);
  } else {
    const files = scope
      .locate(file)
      .slice(-1)
      .flatMap((path) => entryFiles(shell, language, path));
    if (files.length === 0) return shell.exposes(name, !isUnknown(file));
    await run.files(files, true);
  }
  run.finish();
}

/** One run of an interpreter. */
class Run {
  readonly #entries: Code[] = [];
  #isOutside = false;
  /** Only a package could turn an address into a request without our seeing it. PHP needs none. */
  #canLoadAddresses: boolean;

  constructor(
    private readonly shell: Shell,
    private readonly scope: Scope,
    private readonly language: Language,
    private readonly name: string,
    private readonly args: readonly string[],
  ) {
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
    if (code.reaches || code.isOpaque) this.#exposes(!code.reaches);
    for (const words of code.commands) {
      if (words[0]?.startsWith("$")) this.#exposes(true);
      else await this.shell.run(words.length > 1 ? words : ["eval", ...words], this.scope.child());
    }
    await this.imports(code.imports, folder, code.strings);
  }

  async imports(names: readonly string[], folder: string, strings: readonly string[] = []): Promise<void> {
    for (const name of names) {
      if (isStandard(this.language, name) || /\.(json|css|svg|txt|md)$/.test(name)) continue;
      const files = localFiles(this.shell, this.language, name, folder, this.scope, strings);
      if (files.length > 0) await this.files(files);
      else if (isQuiet(this.language, name)) this.#canLoadAddresses = true;
      else this.#exposes(!NETWORK_MODULE.test(name));
    }
  }

  finish(): void {
    const { shell, scope, args } = this;
    const strings = [...args, ...this.#entries.flatMap((code) => code.strings)];
    if (this.#canLoadAddresses && strings.some((text) => ADDRESS.test(text))) this.#exposes(false);
    for (const { files, outputs, writes } of this.#entries) {
      shell.shows(files, scope);
      // Which of the files that it names it writes, only the run can tell.
      if (writes)
        for (const word of [...files, ...args.filter((arg) => /\.\w+$/.test(arg))])
          shell.mayChange(word, scope);
      for (const word of outputs) shell.changes(word, scope, { fetched: this.#isOutside });
    }
  }

  /** To declare an interpreter local, without a script's name, would let everything through. */
  #exposes(isMerelyUnknown: boolean): void {
    this.#isOutside = true;
    this.shell.exposes(this.name, isMerelyUnknown && this.name.includes(" "));
  }
}
