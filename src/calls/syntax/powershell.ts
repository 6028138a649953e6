/**
 * Finds the commands in PowerShell, wherever they are nested. No library parses it, and starting `pwsh`
 * takes longer than a hook may, so this knows just enough of the grammar to tell commands from values.
 */
import { KEYWORDS, PREFIX_KEYWORDS, REACHING_TYPE } from "../tables/cmdlets.ts";
import { asUnix } from "./cmdlets.ts";
import type { Step } from "./step.ts";

interface Token {
  /** Its text, without quotes. A group is `$(…)`, unless it holds just one string. */
  readonly value: string;
  /** As it was typed. */
  readonly text: string;
  readonly inner: readonly Step[];
}

const CLOSERS: Record<string, string> = { "(": ")", "{": "}" };
const BLANK = /(?:[^\S\n]|`\r?\n|<#[\s\S]*?#>|#.*)*/y;
const SEPARATOR = /&&|\|\||[;|\n]/y;
const REDIRECT = /[\d*]?>>?(?:&\d)?/y;
const ASSIGNMENT =
  /(?:\[[\w.]+(?:\[[\w.,]*\])?\]\s*){0,4}\$(?:env:)?([\w:]+|\{[^}]*\})(?:\.\w+|\[[^\]]*\])*\s*(?:[-+*/%]|\?\?)?=(?!=)/iy;
const HASH_KEY = /(?:[\w.-]+|'[^']*'|"[^"$]*")\s*=/y;
const HERE_STRING = /@(["'])[^\S\n]*\n([\s\S]*?)\r?\n\1@/y;
const SINGLE_QUOTED = /['‘’]((?:[^'‘’]|'')*)['‘’]/y;
const PLAIN = /\$\{[^}]*\}|[^\s;|&(){},'"‘’“”`$@>]+|[$@>]/y;
const STARTS_VALUE = /^([$@'"‘“([{!,+-]|\d[\d.]*([kmg]b)?$|\d+\.\.|\d+[-+*/])/i;
const ESCAPES: Record<string, string> = { n: "\n", r: "", t: "\t", 0: "" };

/** Throws if a quote or a bracket is left open. `translate` turns each command into a step. */
export function parsePowerShell(source: string, translate: typeof asUnix = asUnix): Step[] {
  return new Parser(source, translate).block();
}

class Parser {
  #at = 0;

  constructor(
    private readonly source: string,
    private readonly translate: typeof asUnix,
  ) {}

  /** Statements up to a closing bracket. Those of a hash table or a `switch` start with a key or a pattern. */
  block(closer?: string, kind?: "hash" | "switch" | "header"): Step[] {
    const steps: Step[] = [];
    let separator = "";
    for (this.#take(BLANK); this.source[this.#at] !== closer; this.#take(BLANK)) {
      const [found] = this.#take(SEPARATOR) ?? [];
      if (found) {
        if (separator !== "|" || found !== "\n") separator = found;
        continue;
      }
      if (/^[)}]?$/.test(this.source[this.#at] ?? "")) throw new SyntaxError("Unbalanced brackets");
      if (kind === "hash" && separator !== "|") this.#take(HASH_KEY);
      if (kind === "header") this.#take(/\$\w+\s+in\b/iy);
      const previous = separator === "|" ? steps.at(-1) : undefined;
      steps.push(...this.#statement(previous, kind === "switch"));
      separator = "";
    }
    this.#at++;
    return steps;
  }

  #statement(previous: Step | undefined, isValue = false): Step[] {
    this.#take(BLANK);
    const [, variable] = this.#take(ASSIGNMENT) ?? [];
    if (variable) {
      this.#take(/\s*/y);
      const inner = this.#statement(undefined);
      const value = inner.length === 1 && inner[0]?.words?.[0] === "echo" ? inner[0].words[1] : undefined;
      return [{ inner, settings: [[variable, value ?? `$${variable}`]] }];
    }
    const [operator] = this.#take(/&|\.(?=\s)/y) ?? [];
    const [keyword = ""] =
      (!operator && !previous && this.#peek(/[a-z]+(?![\w./\\:-])/iy)?.map((word) => word.toLowerCase())) ||
      [];
    if (keyword === "function") return [this.#definition()];
    if (PREFIX_KEYWORDS.has(keyword) && this.#take(/\w+/y)) return this.#statement(undefined);
    if (KEYWORDS.has(keyword) && !isValue) return this.#compound();

    const { tokens, outputs, background } = this.#tokens();
    const [first] = tokens;
    const inner = tokens.flatMap((token) => token.inner);
    const step = { inner, outputs, background, piped: previous !== undefined };
    const values = tokens.map(({ value }) => value);
    const isCommand =
      first && !isValue && (operator ? !first.text.startsWith("{") : !STARTS_VALUE.test(first.text));
    if (isCommand)
      return [{ ...step, ...this.translate(operator === "." ? [".", ...values] : values, previous) }];
    inner.push(...tokens.flatMap(dotNetSteps));
    return [{ ...step, words: tokens.length === 1 ? ["echo", ...values] : undefined }];
  }

  /** `if (…) {…} else {…}` and its kin: keywords and groups, after which another statement may start at once. */
  #compound(): Step[] {
    const steps: Step[] = [];
    let keyword = "";
    for (let isDone = false; !isDone; ) {
      const [word] = this.#take(/[a-z]+|-\w+|\[[\w.]+\],?/iy) ?? [];
      const [opener = ""] = word ? [] : (this.#take(/[({]/y) ?? []);
      if (word && /^[a-z]/i.test(word)) keyword ||= word.toLowerCase();
      const kind = opener === "(" ? "header" : keyword === "switch" ? "switch" : undefined;
      if (opener) steps.push(...this.block(CLOSERS[opener], kind));
      isDone = opener === "{" || (keyword === "param" && opener === "(") || (!word && !opener);
      this.#take(isDone || /^(break|continue)$/.test(keyword) ? BLANK : /\s*/y);
    }
    return steps.map((step) => ({ ...step, conditional: true }));
  }

  #definition(): Step {
    const [, name = ""] = this.#take(/\w+\s+([\w:-]+)\s*/y) ?? [];
    if (!name) throw new SyntaxError("A function needs a name");
    return { defines: { name: name.toLowerCase(), body: this.#compound() } };
  }

  #tokens(): { tokens: Token[]; outputs: { path: string; appends: boolean }[]; background: boolean } {
    const [tokens, outputs]: [Token[], { path: string; appends: boolean }[]] = [[], []];
    for (this.#take(BLANK); !this.#peek(/&&|[;|\n)}]|$/y); this.#take(BLANK)) {
      if (this.#take(/&/y)) return { tokens, outputs, background: true };
      if (this.#take(/,\s*/y)) continue;
      const [redirect] = this.#take(REDIRECT) ?? [];
      if (redirect?.includes("&")) continue;
      this.#take(BLANK);
      const token = this.#token();
      if (redirect)
        outputs.push({ path: token.value.replaceAll("\\", "/"), appends: redirect.includes(">>") });
      tokens.push(...(redirect ? (token.inner.length > 0 ? [token] : []) : [token]));
    }
    return { tokens, outputs: outputs.filter(({ path }) => path !== "$null"), background: false };
  }

  #token(): Token {
    const start = this.#at;
    const inner: Step[] = [];
    let value = "";
    while (!this.#peek(/[\s;|&)},]|$/y) || this.#at === start) value += this.#piece(inner);
    return { value, text: this.source.slice(start, this.#at), inner };
  }

  #piece(inner: Step[]): string {
    const [, quote, here] = this.#take(HERE_STRING) ?? [];
    if (here !== undefined)
      return quote === "'" ? here : new Parser(here, this.translate).#expandable(inner, /$/y);
    const [, literal] = this.#take(SINGLE_QUOTED) ?? [];
    if (literal !== undefined) return literal.replaceAll("''", "'");
    if (this.#take(/["“]/y)) return this.#expandable(inner, /["”](?!")/y);
    const [opener] = this.#take(/[$@]?\(|@?\{/y) ?? [];
    if (opener) return this.#group(opener, inner);
    const [plain, escaped] = this.#take(/`([\s\S])/y) ?? this.#take(PLAIN) ?? [];
    if (plain === undefined) throw new SyntaxError("Unclosed quote");
    return escaped ?? plain;
  }

  #expandable(inner: Step[], end: RegExp): string {
    let value = "";
    while (!this.#take(end)) {
      const [text, escaped] = this.#take(/\$\(|`([\s\S])|""|[^`$"”]+|[\s\S]/y) ?? [];
      if (text === undefined) throw new SyntaxError("Unclosed quote");
      value +=
        text === "$("
          ? this.#group(text, inner)
          : text === '""'
            ? '"'
            : escaped
              ? (ESCAPES[escaped] ?? escaped)
              : text;
    }
    return value;
  }

  #group(opener: string, inner: Step[]): string {
    const steps = this.block(CLOSERS[opener.slice(-1)], opener === "@{" ? "hash" : undefined);
    inner.push(...steps);
    const [program, value] = (steps.length === 1 && !opener.endsWith("{") && steps[0]?.words) || [];
    return program === "echo" && value !== undefined ? value : "$(…)";
  }

  #peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    return pattern.exec(this.source);
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    const match = this.#peek(pattern);
    this.#at += match?.[0].length ?? 0;
    return match;
  }
}

/** What a value such as `[IO.File]::ReadAllText("a")` does, as the command that would do the same. */
function dotNetSteps({ text }: Token): Step[] {
  const [, type = "", member = "", path] =
    /^(?:\[[\w.]+\](?=\[))*\[([\w.]+)\](?:::(\w+)(?:\(\s*(?:["']([^"']+)|(\$\w+)))?)?/.exec(text) ?? [];
  if (REACHING_TYPE.test(type)) return [{ words: [`[${type}]`] }];
  if (/\.Load\(\s*["']https?:/i.test(text)) return [{ words: ["curl"] }];
  const file = path ?? /\(\s*(\$\w+)/.exec(text)?.[1];
  if (!/\bio\.(file|stream\w+)$/i.test(type) || file === undefined) return [];
  return [{ words: [/^(write|append|create)/i.test(member) ? "tee" : "cat", file.replaceAll("\\", "/")] }];
}
