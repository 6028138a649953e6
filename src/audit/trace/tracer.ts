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

const MAX_STEPS = 300_000;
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

/** Syntax trees by source text, since many hooks share a script and many hosts get a copy of it. */
const parsedIn = new WeakMap<Tree, Map<string, unknown>>();

/** One run of one hook. */
export class Tracer implements System {
  readonly event: string;
  steps = 0;
  readonly #writes: Write[] = [];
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
      const reason = this.#blocks ? err.cargo.map((each) => ({ ...each, outlet: "reason" as const })) : [];
      return {
        printed: { ...out, cargo: this.#withCopies([...out.cargo, ...reason]) },
        writes: this.#writes,
      };
    } catch (error) {
      // The engine's own limits on depth and size arrive as this error.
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
    if (++this.steps === MAX_STEPS) this.#tooIntricate();
    return this.steps < MAX_STEPS;
  }

  unfollowed(at: Spot, reason: string): Output {
    this.tree.note(at, reason);
    return printing(UNKNOWN);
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
    const parsed = parsedIn.get(this.tree) ?? new Map<string, unknown>();
    parsedIn.set(this.tree, parsed);
    const key = language + text;
    if (!parsed.has(key)) parsed.set(key, parser(text, path));
    return parsed.get(key) as T;
  }

  follow(language: Language, code: Code, input: Input): Output {
    if (this.#nesting >= MAX_NESTING)
      return this.unfollowed(code.spot(0), "Scripts start each other too deeply to follow.");
    this.#nesting++;
    const script = language === "shell" ? undefined : new Script(this, input, language === "python");
    script?.load(code);
    const output = script?.output ?? followShell(this, code, input);
    this.#nesting--;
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

  locate({ texts }: Value): Code | undefined {
    const path = locate(this.tree, this.setting, texts);
    return path === undefined ? undefined : this.open(path);
  }
}
