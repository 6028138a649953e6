import type { Command } from "./command.ts";
import { changedBy, copiedBy, listedBy, patchedBy, shownBy } from "./files.ts";
import { isUnknown, type Scope } from "./scope.ts";
import { isFolder } from "./search-paths.ts";
import { searchedBy } from "./searches.ts";
import { COMMITTING, EDITING, REACHING_EDIT } from "./tables/files.ts";
import { DETACHING } from "./tables/wrappers.ts";

/** What passes along a pipe or into a file. With neither `text` nor `file`, it is not known. */
export interface Content {
  readonly text?: string;
  /** The file that it is a copy of. */
  readonly file?: string;
  /** It comes from outside. */
  readonly fetched?: boolean;
  readonly appends?: boolean;
}

/** What the parts of one shell command do, added up as they are followed. */
export class Effects {
  readonly reads = new Set<string>();
  readonly writes = new Set<string>();
  readonly saves = new Set<string>();
  readonly searches = new Set<string>();
  readonly folders = new Set<string>();
  readonly bookkeeping: (readonly string[])[] = [];
  selectsPlan = false;
  background = false;
  commits = false;
  /** What each file holds that the command has written so far. */
  readonly written = new Map<string, Content>();
  /** Names that have been printed, any of which a word whose value is not known may stand for. */
  readonly #listed = new Set<string>();

  enters(folders: readonly string[]): void {
    for (const folder of folders) {
      if (folder.includes("*")) this.selectsPlan = true;
      else this.folders.add(folder);
    }
  }

  lists(words: readonly string[], scope: Scope): void {
    for (const word of words) addAll(this.#listed, scope.locate(word));
  }

  shows(words: readonly string[], scope: Scope): void {
    for (const word of words) addAll(this.reads, this.#pathsOf(word, scope));
  }

  /** A file gets new content. */
  fills(word: string, scope: Scope, content: Content): void {
    addAll(this.writes, this.#pathsOf(word, scope));
    const path = scope.locate(word).at(-1);
    if (path === undefined) return;
    if (content.fetched) this.saves.add(path);
    const before = content.appends ? this.written.get(path) : undefined;
    if (!before) this.written.set(path, content);
    else if (before.text === undefined || content.text === undefined) this.written.set(path, {});
    else this.written.set(path, { ...before, text: `${before.text}\n${content.text}` });
  }

  /** A file is changed in place. It is still judged by its old text, unless the edit could add a way outside. */
  edits(word: string, scope: Scope, edit: readonly string[]): void {
    if (edit.some((text) => text !== word && REACHING_EDIT.test(text))) this.fills(word, scope, {});
    else addAll(this.writes, this.#pathsOf(word, scope));
  }

  /** Notes what a command does besides reading and writing files. */
  acts(command: Command, scope: Scope): void {
    const { program, args, operands } = command;
    if (DETACHING.has(program)) this.background = true;
    if (command.isIn(COMMITTING)) this.commits = true;
    if (program === "git" && operands[0] === "worktree" && /^(add|move)$/.test(operands[1] ?? ""))
      this.enters(scope.locate(operands[operands[1] === "add" ? 2 : 3] ?? "."));
    if (program === "plankeep") this.bookkeeping.push(args);
    if (program === "plankeep" && operands[0] === "use") this.selectsPlan = true;
    this.lists(listedBy(command), scope);
  }

  handlesFiles(command: Command, scope: Scope, input: Content, isPiped: boolean): void {
    addAll(this.searches, searchedBy(command, scope, isPiped));
    this.shows(shownBy(command), scope);
    const changed = changedBy(command, (word) => scope.locate(word).some(isFolder));
    for (const word of [...changed, ...patchedBy(command, input.text)]) {
      if (command.lookUp(EDITING) && !input.fetched) this.edits(word, scope, command.args);
      else this.fills(word, scope, this.#contentFrom(command, scope, input));
    }
  }

  #contentFrom(command: Command, scope: Scope, { text, fetched }: Content): Content {
    if (command.program === "tee") return { text, fetched, appends: command.has("-a --append") };
    const [source, ...others] = copiedBy(command)?.sources ?? [];
    const file = source === undefined || others.length > 0 ? undefined : scope.locate(source).at(-1);
    if (file === undefined || fetched) return { fetched };
    const copied = this.written.get(file) ?? { file };
    return copied.appends ? {} : copied;
  }

  #pathsOf(word: string, scope: Scope): Iterable<string> {
    return isUnknown(word) ? this.#listed : scope.locate(word);
  }
}

function addAll(set: Set<string>, items: Iterable<string>): void {
  for (const item of items) set.add(item);
}
