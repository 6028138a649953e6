// Follows text through a shell script. Every branch is taken unless its condition is a known constant.
import type { Assignment, Case, Command, CompoundList, If, Redirection, SyntaxNode, Word } from "unbash";
import { parse } from "unbash";
import { fits } from "../paths.ts";
import type { Spot } from "../report.ts";
import { launch } from "./launch.ts";
import { Calls } from "./memo.ts";
import type { Code, Input, Output, System } from "./process.ts";
import { contentOf, inTurn, printing, SILENCE, TREE } from "./process.ts";
import { Expansion } from "./shell-words.ts";
import { concat, constant, either, isKnown, literal, NOTHING, UNKNOWN, type Value } from "./value.ts";

export function followShell(system: System, code: Code, input: Input): Output {
  const state = { variables: new Map(), functions: new Map(), active: new Set<string>(), cwd: UNKNOWN };
  return new Shell(system, code, input, state).script();
}

/** What a script shares with its functions and with the files that it sources. */
interface State {
  readonly variables: Map<string, Value>;
  readonly functions: Map<string, (input: Input) => Output>;
  /** The sourced files being followed, so that recursion ends. */
  readonly active: Set<string>;
  cwd: Value;
}

class Shell {
  #args: readonly Value[];
  #stdin: Value;
  /** How many undecided branches enclose the command. Inside one, an assignment adds to the old value. */
  #doubt = 0;

  readonly #expand = new Expansion({
    args: () => this.#args,
    variable: (name) => this.#variable(name),
    set: (name, value) => this.#set(name, value),
    substitute: (script) => {
      const { cwd } = this.state;
      const { out } = this.#run(script);
      this.state.cwd = cwd;
      return out;
    },
  });

  constructor(
    private readonly system: System,
    private readonly code: Code,
    private readonly input: Input,
    private readonly state: State,
  ) {
    this.#args = input.args;
    this.#stdin = input.stdin;
  }

  script(): Output {
    const script = this.system.parse("shell", this.code, (text) => parse(text));
    const [error] = script.errors ?? [];
    if (error)
      this.system.unfollowed(this.code.spot(error.pos), `The shell syntax is broken: ${error.message}.`);
    return this.#run(script);
  }

  #run(node: SyntaxNode | undefined): Output {
    this.system.steps += 2;
    switch (node?.type) {
      case "Script":
      case "CompoundList":
        return inTurn(node.commands.map((each) => this.#run(each)));
      case "Statement":
        return this.#run(node.command);
      case "Subshell":
      case "BraceGroup":
        return this.#run(node.body);
      case "AndOr":
        return inTurn(node.commands.map((each, index) => (index ? this.#perhaps(each) : this.#run(each))));
      case "Pipeline":
        return node.commands.reduce<Output>(
          ({ out, err }, each) => inTurn([{ out: NOTHING, err }, this.#fed(out, () => this.#run(each))]),
          printing(this.#stdin),
        );
      case "If":
        return this.#if(node);
      case "Case":
        return this.#case(node);
      case "For": {
        const items = node.wordlist ? this.#expand.words(node.wordlist) : this.#args;
        this.state.variables.set(node.name.value, either(...items));
        return this.#perhaps(node.body);
      }
      case "While":
        return inTurn([this.#perhaps(node.clause), this.#perhaps(node.body)]);
      case "ArithmeticFor":
        return this.#perhaps(node.body);
      case "Function": {
        const calls = new Calls<Output>(this.system);
        const call = (input: Input) =>
          calls.follow([input.stdin, ...input.args], () => this.#inner(this.code, input).#perhaps(node.body));
        this.state.functions.set(node.name.value, (input) => call(input) ?? SILENCE);
        return SILENCE;
      }
      case "Redirected":
        return this.#redirect(node.redirects, () => this.#run(node.command));
      case "Command":
        return this.#redirect(node.redirects, () => this.#command(node));
      default:
        return SILENCE;
    }
  }

  #perhaps(node: SyntaxNode | undefined): Output {
    this.#doubt++;
    const output = this.#run(node);
    this.#doubt--;
    return output;
  }

  #fed(stdin: Value, run: () => Output): Output {
    const before = this.#stdin;
    this.#stdin = stdin;
    const output = run();
    this.#stdin = before;
    return output;
  }

  #if(node: If): Output {
    const outputs: Output[] = [];
    for (const branch of [node, ...node.elif]) {
      outputs.push(this.#run(branch.clause));
      const holds = this.#decide(branch.clause);
      if (holds !== false) outputs.push(this.#perhaps(branch.then));
      if (holds) return inTurn(outputs);
    }
    return inTurn([...outputs, this.#perhaps(node.else)]);
  }

  /** The outcome of `[ "$a" = b ]` when both sides are known, which is how one script serves several events. */
  #decide({ commands: [first, second] }: CompoundList): boolean | undefined {
    const test = second ? undefined : first?.command;
    let sides: [Word, string, Word] | undefined;
    if (test?.type === "TestCommand" && test.expression.type === "TestBinary") {
      sides = [test.expression.left, test.expression.operator, test.expression.right];
    } else if (test?.type === "Command" && test.name?.value === "[" && test.args.length === 4) {
      const [left, operator, right] = test.args as [Word, Word, Word];
      sides = [left, operator.value, right];
    }
    if (!sides || !/^[=!]?=$/.test(sides[1])) return undefined;
    const [left, right] = [constant(this.#expand.word(sides[0])), constant(this.#expand.word(sides[2]))];
    if (!left || !right || (left === right && !this.system.isGiven(left))) return undefined;
    return (left === right) !== (sides[1] === "!=");
  }

  #case(node: Case): Output {
    const subject = this.#expand.word(node.word);
    let unmatched = isKnown(subject) ? subject.texts : undefined;
    const reachable = node.items.filter(({ pattern }) => {
      const globs = this.#expand.words(pattern).flatMap(({ texts }) => texts);
      if (!unmatched) return true;
      const before = unmatched.length;
      unmatched = unmatched.filter((text) => !globs.some((glob) => fits(glob, text)));
      const isFallback = globs.includes("*") && !subject.texts.some((text) => this.system.isGiven(text));
      return unmatched.length < before || isFallback;
    });
    return inTurn(reachable.map(({ body }) => this.#perhaps(body)));
  }

  #redirect(redirects: readonly Redirection[], run: () => Output): Output {
    if (redirects.length === 0) return run();
    let stdin = this.#stdin;
    const streams: Record<string, "out" | "err" | Value> = { 1: "out", 2: "err" };
    for (const each of redirects) {
      if (each.type === "HereDoc") {
        stdin = each.body.parts ? this.#expand.parts(each.body.parts) : literal(each.body.text);
        continue;
      }
      const target = this.#expand.word(each.target);
      const from = each.descriptor?.type === "FileDescriptor" ? each.descriptor.value : 1;
      if (each.operator === "<<<") stdin = target;
      else if (each.operator === "<")
        stdin = each.target?.text.startsWith("<(") ? target : contentOf(target, this.#at(each));
      else if (each.operator === ">&") streams[from] = streams[constant(target) ?? ""] ?? NOTHING;
      else if (each.operator.startsWith("&>")) streams[1] = streams[2] = target;
      else streams[from] = constant(target) === "/dev/stderr" ? "err" : target;
    }
    const { out, err } = this.#fed(stdin, run);
    const sent = (text: Value, stream: "out" | "err" | Value = NOTHING): Output =>
      typeof stream === "string"
        ? { ...SILENCE, [stream]: text }
        : printing(this.system.wrote(stream, text, this.#at(redirects[0])));
    return inTurn([sent(out, streams[1]), sent(err, streams[2])]);
  }

  #command(node: Command): Output {
    for (const each of node.prefix) if (each.type === "Assignment") this.#assign(each);
    // `$(<file)` has no command, and prints its input.
    if (!node.name) return node.redirects[0]?.operator === "<" ? printing(this.#stdin) : SILENCE;
    if (/^(local|declare|typeset|export|readonly)$/.test(node.name.value)) return this.#declare(node);

    const words = this.#expand.words([node.name, ...node.args]);
    const name = constant(words[0]) ?? "";
    const input = { args: words.slice(1), stdin: this.#stdin, env: this.#variable };
    const own = this.state.functions.get(name);
    if (own) return own(input);
    const at = this.#at(node);
    return this.#builtin(name, input, at) ?? launch(this.system, { ...input, args: words }, at);
  }

  #builtin(name: string, input: Input, at: Spot): Output | undefined {
    const [first = NOTHING] = input.args;
    switch (name) {
      case "source":
      case ".": {
        const code = this.system.locate(first);
        const sourced = { ...input, args: this.#args };
        if (code) return this.#once(code.path ?? "", () => this.#inner(code, sourced).script());
        return this.system.unfollowed(at, `The sourced file ${first.texts[0]} is not in the audited folder.`);
      }
      case "eval":
        return this.system.unfollowed(at, "`eval` runs text that is not followed.");
      case "read":
      case "mapfile":
      case "readarray":
        for (const arg of input.args) this.#set(constant(arg) ?? "", input.stdin);
        return SILENCE;
      case "cd":
        this.state.cwd = input.args.at(-1) ?? UNKNOWN;
        return SILENCE;
      case "pwd":
        return printing(this.state.cwd);
      case "shift":
        this.#args = this.#args.slice(Number(constant(first) ?? 1));
        return SILENCE;
      case "exit":
        return printing(this.system.exited(first));
      default:
        return undefined;
    }
  }

  #once(name: string, follow: () => Output): Output {
    if (this.state.active.has(name) || !this.system.mayDescend()) return SILENCE;
    this.state.active.add(name);
    const output = follow();
    this.state.active.delete(name);
    return output;
  }

  #inner(code: Code, input: Input): Shell {
    const inner = new Shell(this.system, code, { ...input, env: this.input.env }, this.state);
    inner.#doubt = this.#doubt;
    return inner;
  }

  #declare(node: Command): Output {
    for (const arg of node.args) {
      const name = arg.type === "Assignment" ? arg.name : arg.value;
      if (node.name?.value === "local") this.state.variables.set(name, NOTHING);
      if (arg.type === "Assignment") this.#assign(arg);
    }
    return SILENCE;
  }

  #assign({ name, value, append, index }: Assignment): void {
    const isArray = value.type === "ArrayValue";
    const given = isArray ? either(...this.#expand.words(value.elements)) : this.#expand.word(value);
    const extend = isArray || index ? either : concat;
    this.#set(name, append || index ? extend(this.#variable(name), given) : given);
  }

  #set(name: string, value: Value): void {
    const { variables } = this.state;
    variables.set(name, this.#doubt > 0 ? either(variables.get(name) ?? NOTHING, value) : value);
  }

  readonly #variable = (name: string): Value => {
    if (name === "0" || name === "BASH_SOURCE")
      return this.code.path ? literal(TREE + this.code.path) : UNKNOWN;
    if (name === "@" || name === "*") return either(...this.#args);
    if (/^\d+$/.test(name)) return this.#args[Number(name) - 1] ?? literal("");
    return this.state.variables.get(name) ?? this.input.env(name);
  };

  #at(node: { readonly pos: number } | undefined): Spot {
    return this.code.spot(node?.pos ?? 0);
  }
}
