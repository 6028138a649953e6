import { existsSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { isFolder } from "./search-paths.ts";
import type { Step } from "./syntax/step.ts";

const MAX_FOLDERS = 8;
const MAX_PATH_LENGTH = 1024;
const MAX_VALUE_LENGTH = 64 * 1024;
const VARIABLE = /\$(?:(\w+|[@*])|\{(\w+|[@*])(?:\[[@*0]\])?(?::?[-=]([^{}]*))?\})/g;
/** The few substitutions by which scripts find their way about. */
const PATH_SUBSTITUTION =
  /\$\((dirname|realpath|readlink -f|cd|pwd|mktemp|git rev-parse --show-toplevel)\b([^()]*)\)/g;
const UNKNOWN = /\$\([^()]*\)+|\$\{[^}]*\}|\$[\w@*]+|`[^`]*`/g;

/** What a shell knows at one point of a script: where it is, its variables and its functions. */
export class Scope {
  /** Where it may be, since a `cd` can fail or be skipped. The likeliest comes last. */
  folders: readonly string[];
  /** Where it was before each `cd`, for `cd -` and `popd`. */
  readonly previous: (readonly string[])[] = [];
  readonly variables: Map<string, string>;
  readonly functions: Map<string, readonly Step[]>;
  args: readonly string[] | undefined;

  constructor(folder: string, parent?: Scope) {
    this.folders = parent?.folders ?? [folder];
    this.variables = new Map(parent?.variables);
    this.functions = new Map(parent?.functions);
    this.args = parent?.args;
  }

  get folder(): string {
    return this.folders.at(-1) ?? "";
  }

  /** A subshell, in the same folder or in another. */
  child(folder?: string): Scope {
    const child = new Scope(this.folder, this);
    if (folder !== undefined) child.folders = this.locate(folder, "/**");
    return child;
  }

  enter(folder: string, isCertain: boolean): void {
    const entered = this.locate(folder, "/**");
    const stays = isCertain && entered.every(isFolder) ? [] : this.folders;
    this.previous.push(this.folders);
    this.folders = [...new Set([...stays, ...entered])].slice(-MAX_FOLDERS);
  }

  expandAll(words: readonly string[]): string[] {
    return words.flatMap((word) =>
      this.args && /^\$\{?[@*]\}?$/.test(word) ? this.args : this.expand(word),
    );
  }

  /** Fills in what the command itself has set. Anything else stays as it was typed. */
  expand(word: string): string {
    let text = word.startsWith("~") ? word.replace(/^~(?=[/\\]|$)/, homedir) : word;
    if (!text.includes("$") || text.length > MAX_VALUE_LENGTH) return text;
    text = text.replace(
      VARIABLE,
      (typed, bare, braced, fallback) => this.#value(bare ?? braced) ?? fallback ?? typed,
    );
    for (let before = ""; before !== text; ) {
      before = text;
      text = text.replace(PATH_SUBSTITUTION, (typed, name, rest) => this.#substitute(name, rest) ?? typed);
    }
    return text.length > MAX_VALUE_LENGTH ? word : text;
  }

  #value(name: string): string | undefined {
    if (/^[1-9]$/.test(name)) return this.args?.[Number(name) - 1];
    if (this.variables.has(name)) return this.variables.get(name);
    if (name === "PWD") return this.folder;
    return name === "HOME" ? homedir() : undefined;
  }

  #substitute(program: string, rest: string): string | undefined {
    const path = rest.replace(/\s*(\d?>|&>|&&|;).*$|["']|^\s*(-- )?/g, "");
    if (path.includes("$")) return undefined;
    if (program === "mktemp") return join(tmpdir(), "mktemp");
    if (program === "dirname") return dirname(path);
    if (program === "cd" && !/(&&|;)\s*pwd( -P)?\s*$/.test(rest)) return undefined;
    return program.startsWith("git") ? repositoryOf(this.folder) : resolve(this.folder, path);
  }

  /**
   * The absolute paths that a word may stand for. A part that only the run can tell becomes a wildcard.
   * A word of which nothing is known stands for `unknown`, if that is given.
   */
  locate(word: string, unknown?: string): string[] {
    if (word.length > MAX_PATH_LENGTH || /[\n\0]|^(\/dev\/|\w+:\/\/|-?$)/.test(word)) return [];
    if (isUnknown(word)) return unknown ? [resolve(unknown)] : [];
    const glob = word.replace(UNKNOWN, (_, at: number) => (at === 0 ? "/**/*" : "*"));
    return [...new Set(this.folders.map((folder) => resolve(folder, glob.replace("/**/*/", "/**/"))))];
  }
}

/** Whether a word is nothing but expansions whose values are not known. */
export function isUnknown(word: string): boolean {
  return /^[$`]/.test(word) && /^[/\s]*$/.test(word.replace(UNKNOWN, ""));
}

/** A folder, and each above it. */
export function upFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))];
}

export function repositoryOf(folder: string): string {
  return upFrom(folder).find((each) => existsSync(join(each, ".git"))) ?? folder;
}
