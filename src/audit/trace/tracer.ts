import { posix } from "node:path";
import type { Spot } from "../report.ts";
import type { Tree } from "../tree.ts";
import { launch } from "./launch.ts";
import { locate } from "./locate.ts";
import {
  type Code,
  type Input,
  type Language,
  type Output,
  printing,
  type Setting,
  type System,
  TREE,
} from "./process.ts";
import { Script } from "./script.ts";
import { followShell } from "./shell.ts";
import { type Cargo, carrying, either, literal, NOTHING, routed, UNKNOWN, type Value } from "./value.ts";

const MAX_STEPS = { hook: 300_000, audit: 10_000_000 };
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

/** What the traces of one audit share. */
interface Shared {
  /** Syntax trees by source text, since many hooks use one script and many hosts get a copy of it. */
  readonly parsed: Map<string, unknown>;
  readonly packages: Set<string>;
  steps: number;
}

const sharedBy = new WeakMap<Tree, Shared>();

/** One run of one hook. */
export class Tracer implements System {
  readonly event: string;
  steps = 0;
  readonly #shared: Shared;
  readonly #writes: Write[] = [];
  #exhausted = false;
  readonly #running: Code[] = [];
  #blocks = false;

  constructor(
    private readonly tree: Tree,
    private readonly setting: Setting,
  ) {
    this.event = setting.event;
    this.#shared = sharedBy.get(tree) ?? { parsed: new Map(), packages: new Set(), steps: 0 };
    sharedBy.set(tree, this.#shared);
  }

  trace(start: (input: Input) => Output): Trace {
    const stdin = carrying([{ kind: "payload", name: this.event, at: this.setting.at }]);
    try {
      const { out, err } = start({ args: [], stdin, env: (name) => this.#env(name) });
      // Hosts take standard error as the reason for a block, and otherwise only log it.
      const reason = this.#blocks ? err.cargo.map((each) => ({ ...each, outlet: "reason" as const })) : [];
      return {
        printed: { ...out, cargo: this.#withCopies([...out.cargo, ...reason]) },
        writes: this.#writes,
      };
    } catch (error) {
      // Limits on depth and size, the engine's own among them, arrive as this error.
      if (!(error instanceof RangeError)) throw error;
      this.#tooIntricate();
      return { printed: NOTHING, writes: this.#writes };
    }
  }

  /** Adds what the hook itself wrote into the files that it prints, such as a temporary copy of another. */
  #withCopies(cargo: readonly Cargo[]): Cargo[] {
    const all = new Map(cargo.map((each) => [`${each.kind} ${each.outlet} ${each.name}`, each]));
    for (const { kind, name, outlet } of all.values()) {
      const copied = kind === "file" ? this.#writes.filter(({ path }) => path === name) : [];
      for (const each of routed(
        copied.flatMap((write) => write.cargo),
        outlet,
      )) {
        const key = `${each.kind} ${each.outlet} ${each.name}`;
        if (!all.has(key)) all.set(key, each);
      }
    }
    return [...all.values()];
  }

  #env(name: string): Value {
    const { root, skill } = this.setting;
    const folders = /PLUGIN_ROOT$/.test(name) ? [skill, root] : /SKILL_(DIR|ROOT)$/.test(name) ? [skill] : [];
    const known = folders.flatMap((folder) =>
      folder === undefined ? [] : literal((TREE + folder).slice(0, -1)),
    );
    return known.length > 0 ? either(...known) : UNKNOWN;
  }

  #tooIntricate(): void {
    const { at, event } = this.setting;
    this.tree.note(at, `The ${event || "plugin's"} hook is too intricate to follow to its end.`);
  }

  step(): boolean {
    if (this.#exhausted) return false;
    this.#exhausted = ++this.steps > MAX_STEPS.hook || ++this.#shared.steps > MAX_STEPS.audit;
    if (this.#exhausted) this.#tooIntricate();
    return !this.#exhausted;
  }

  unfollowed(at: Spot, reason: string): Output {
    this.tree.note(at, reason);
    return printing(UNKNOWN);
  }

  isGiven(text: string): boolean {
    return text === this.event || (text !== "" && this.#running[0]?.text.includes(text) === true);
  }

  exited(status: Value): void {
    this.#blocks ||= status.texts.includes("2");
  }

  wrote({ texts }: Value, { cargo }: Value, at: Spot): void {
    if (cargo.length === 0) return;
    for (const path of texts)
      if (!path.startsWith("/dev/")) this.#writes.push({ path: posix.normalize(path), cargo, at });
  }

  parse<T>(language: Language, { text, path }: Code, parser: (text: string, path?: string) => T): T {
    const { parsed } = this.#shared;
    const key = language + text;
    if (!parsed.has(key)) parsed.set(key, parser(text, path));
    return parsed.get(key) as T;
  }

  follow(language: Language, code: Code, input: Input): Output {
    // A script may start itself once, as a worker.
    if (this.#running.length >= MAX_NESTING || this.#running.filter((each) => each === code).length > 1)
      return this.unfollowed(code.spot(0), "Scripts start each other too deeply to follow.");
    this.#running.push(code);
    const script = language === "shell" ? undefined : new Script(this, input, language === "python");
    script?.load(code);
    const output = script?.output ?? followShell(this, code, input);
    this.#running.pop();
    return output;
  }

  launch(input: Input, at: Spot): Output {
    return launch(this, input, at);
  }

  open(path: string): Code | undefined {
    const file = this.tree.has(path) ? this.tree.read(path) : undefined;
    if (!file) return undefined;
    const { length } = file.text;
    const isMinified = length > 5000 && length / file.spot(length).line > 500;
    return isMinified ? this.tree.note(file.spot(0), "It is minified.") : file;
  }

  hasPackage(name: string): boolean {
    return (
      this.tree.named(`${name}.py`).length > 0 ||
      this.tree.files.some((path) => path.endsWith(".py") && `/${path}`.includes(`/${name}/`))
    );
  }

  usesPackage(name: string, at: Spot): void {
    const { packages } = this.#shared;
    if (!packages.has(name)) this.tree.note(at, `The package ${name} is not in the audited folder.`);
    packages.add(name);
  }

  locate({ texts }: Value): Code | undefined {
    const path = locate(this.tree, this.setting, texts);
    return path === undefined ? undefined : this.open(path);
  }
}
