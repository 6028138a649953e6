import type { Assignment, ParameterExpansionPart, ParsedScript, Word, WordPart } from "unbash";
import { parentOf } from "./process.ts";
import { blend, concat, constant, either, literal, UNKNOWN, type Value } from "./value.ts";

interface Surroundings {
  args(): readonly Value[];
  variable(name: string): Value;
  set(name: string, value: Value): void;
  /** What the script in `$(...)` prints. */
  substitute(script: ParsedScript | undefined): Value;
}

/** Expands the shell's words. None is split at spaces, apart from `$@`. */
export class Expansion {
  constructor(private readonly shell: Surroundings) {}

  words(words: readonly (Word | Assignment)[]): Value[] {
    return words.flatMap((word) => {
      if (word.type === "Assignment") return [literal(word.text)];
      return /^"?\$\{?[@*]\}?"?$/.test(word.text) ? this.shell.args() : [this.word(word)];
    });
  }

  word(word: Word | undefined): Value {
    return word?.parts ? this.parts(word.parts) : literal(word?.value ?? "");
  }

  parts(parts: readonly WordPart[]): Value {
    return concat(...parts.map((part) => this.#part(part)));
  }

  #part(part: WordPart): Value {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
        return literal(part.value);
      case "DoubleQuoted":
      case "LocaleString":
        return this.parts(part.parts);
      case "SimpleExpansion":
        return this.shell.variable(part.text.slice(1));
      case "ParameterExpansion":
        return this.#expansion(part);
      case "CommandExpansion":
      case "ProcessSubstitution":
        return this.shell.substitute(part.script);
      default:
        return UNKNOWN;
    }
  }

  #expansion({ parameter, prefix, operation }: ParameterExpansionPart): Value {
    if (prefix) return UNKNOWN;
    const value = this.shell.variable(parameter);
    if (!operation) return value;
    if (operation.type === "Remove")
      return operation.operand.value === "/*" ? parentOf(value) : either(value, UNKNOWN);
    if (operation.type !== "Default") return blend(value);
    if (operation.operator.endsWith("?")) return value;
    const fallback = this.word(operation.operand);
    if (operation.operator.endsWith("+")) return either(literal(""), fallback);
    if (constant(value)) return value;
    const result = either({ ...value, texts: value.texts.filter(Boolean) }, fallback);
    if (operation.operator.endsWith("=")) this.shell.set(parameter, result);
    return result;
  }
}
