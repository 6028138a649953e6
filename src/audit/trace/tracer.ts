import { posix } from "node:path";
import type { Spot } from "../report.ts";
import { remembered } from "../text-file.ts";
import type { Tree } from "../tree.ts";
import { locate } from "./locate.ts";
import type { Code, Input, Language, Output, Setting, System } from "./process.ts";
import { printing, TREE } from "./process.ts";
import { Script } from "./script.ts";
import { followShell } from "./shell.ts";
import { ANY, blend, type Cargo, carrying, NOTHING, UNKNOWN, type Value } from "./value.ts";

/** A hook may take a share of the steps that the audit has left, so that no early one starves the rest. */
const STEPS = { audit: 1_000_000, share: 1 / 4, least: 3000 };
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

/** The traces of one audit share syntax trees, since many hooks use one script and many hosts get a copy. */
const sharedBy = remembered((_: Tree) => ({
  parsed: new Map<string, unknown>(),
  packages: new Set<string>(),
  steps: 0,
}));

/** One run of one hook. */
export class Tracer implements System {
  readonly event: string;
  readonly packages: Set<string>;
  steps = 0;
  readonly #writes = new Map<string, Write>();
  #unnamed: readonly Cargo[] = [];
  readonly #allowance: number;
  readonly #running: Code[] = [];
  #blocks = false;

  constructor(
    readonly tree: Tree,
    private readonly setting: Setting,
  ) {
    this.event = setting.event;
    this.packages = sharedBy(tree).packages;
    this.#allowance = Math.max(STEPS.least, (STEPS.audit - sharedBy(tree).steps) * STEPS.share);
  }

  trace(start: (input: Input) => Output): Trace {
    const stdin = carrying([{ kind: "payload", name: this.event, at: this.setting.at }]);
    try {
      const { out, err } = start({ args: [], stdin, env: (name) => this.#env(name) });
      // Hosts take standard error as the reason for a block, and otherwise only log it.
      const reason = this.#blocks ? err.cargo.map((each) => ({ ...each, outlet: "reason" as const })) : [];
      return { printed: { ...out, cargo: [...out.cargo, ...reason] }, writes: [...this.#writes.values()] };
    } catch (error) {
      // Limits on depth and size, the engine's own among them, arrive as this error.
      if (!(error instanceof RangeError)) throw error;
      this.#tooIntricate();
      return { printed: NOTHING, writes: [...this.#writes.values()] };
    } finally {
      sharedBy(this.tree).steps += this.steps;
    }
  }

  #env(name: string): Value {
    const { root, skill } = this.setting;
    const folders = /PLUGIN_ROOT$/.test(name) ? [skill, root] : /SKILL_(DIR|ROOT)$/.test(name) ? [skill] : [];
    const texts = folders.flatMap((folder) => (folder === undefined ? [] : (TREE + folder).slice(0, -1)));
    return texts.length > 0 ? { ...NOTHING, texts } : UNKNOWN;
  }

  #tooIntricate(): void {
    const { at, event } = this.setting;
    this.tree.note(at, `The ${event || "plugin's"} hook is too intricate to follow to its end.`);
  }

  mayDescend(): boolean {
    if (this.steps > this.#allowance) this.#tooIntricate();
    return this.steps <= this.#allowance;
  }

  unfollowed(at: Spot, reason: string): Output {
    this.tree.note(at, reason);
    return printing(UNKNOWN);
  }

  isGiven(text: string): boolean {
    return text === this.event || (text !== "" && this.#running[0]?.text.includes(text) === true);
  }

  exited(status: Value): Value {
    this.#blocks ||= status.texts.includes("2");
    return NOTHING;
  }

  wrote({ texts }: Value, { cargo }: Value, at: Spot): Value {
    // A temporary file has no name to be found by later, so what it holds moves along with it now.
    const moved = cargo.flatMap(({ name }) => (name === ANY ? this.#unnamed : []));
    for (const path of cargo.length > 0 ? texts.map(posix.normalize) : []) {
      const key = `${path}\0${at.file}:${at.line}`;
      const all = blend(...[this.#writes.get(key)?.cargo ?? [], cargo, moved].map(carrying)).cargo;
      if (path === ANY) this.#unnamed = cargo;
      else if (!path.startsWith("/dev/")) this.#writes.set(key, { path, cargo: all, at });
    }
    return NOTHING;
  }

  parse<T>(language: Language, { text, path }: Code, parser: (text: string, path?: string) => T): T {
    const { parsed } = sharedBy(this.tree);
    const key = language + text;
    if (parsed.has(key)) return parsed.get(key) as T;
    this.steps += text.length / 8;
    parsed.set(key, parser(text, path));
    return parsed.get(key) as T;
  }

  follow(language: Language, code: Code, input: Input): Output {
    // A script may start itself once, as a worker.
    if (this.#running.length >= MAX_NESTING || this.#running.filter((each) => each === code).length > 1)
      return this.unfollowed(code.spot(0), "Scripts start each other too deeply to follow.");
    if (!this.mayDescend()) return printing(UNKNOWN);
    this.#running.push(code);
    const script = language === "shell" ? undefined : new Script(this, input, language === "python");
    script?.load(code);
    const output = script?.output ?? followShell(this, code, input);
    this.#running.pop();
    return output;
  }

  locate({ texts }: Value): Code | undefined {
    return locate(this.tree, this.setting, texts);
  }
}
