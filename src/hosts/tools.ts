import type { ToolCall } from "../calls/tool-call.ts";
import type { Env } from "../machine.ts";
import { fields, items, type Payload, text } from "./payload.ts";
import { wordsIn } from "./words.ts";

type Unnamed<Call> = Call extends ToolCall ? Omit<Call, "tool"> : never;

/** Tells from a tool's arguments what kind of call it is. */
export type Sorter = (input: Payload, env: Env) => Unnamed<ToolCall>;

/** A host's allow-list, by tool name. Every tool that is not on it counts as outside. */
export type Tools = Readonly<Record<string, Sorter>>;

export function sortCall(tools: Tools, name: unknown, args: unknown, env: Env): ToolCall {
  const tool = text(name) ?? "unnamed";
  const sorter = Object.hasOwn(tools, tool) ? tools[tool] : undefined;
  return { tool, ...(sorter ?? other)(fields(args), env) };
}

/** Tools that are all sorted in one way. */
export function each(sorter: Sorter, ...lists: string[]): Tools {
  return Object.fromEntries(lists.flatMap((names) => names.split(" ").map((name) => [name, sorter])));
}

export const local: Sorter = () => ({ kind: "local" });
const other: Sorter = () => ({ kind: "other" });
export const read: Sorter = (input) => ({ kind: "read", paths: pathsIn(input) });
/** The prompt is given in the form in which it would come back as words. */
export const schedule: Sorter = ({ prompt }) => ({
  kind: "schedule",
  prompt: wordsIn(prompt) ?? text(prompt),
});

export const shell = shellThat(() => ({}));
export const powershell = shellThat(() => ({ powershell: true }));
export const backgroundShell = shellThat(() => ({ background: true }));
/** For a host that runs commands in the user's own shell, which on Windows is PowerShell unless they set another. */
export const usersShell = shellThat(({ SHELL }) => ({
  powershell: SHELL ? /(pwsh|powershell)(\.exe)?$/i.test(SHELL) : process.platform === "win32",
}));

function shellThat(traits: (env: Env) => { powershell?: boolean; background?: boolean }): Sorter {
  return (input, env) => {
    const command = text(input.command);
    if (command === undefined) return { kind: "other" };
    const background = String(input.run_in_background ?? input.background) === "true";
    const cwd = text(input.workdir) ?? text(input.cwd) ?? text(input.working_directory);
    return { kind: "shell", command, cwd, background, ...traits(env) };
  };
}

export const search: Sorter = (input) => {
  if (input.output_mode === "files_with_matches" || input.output_mode === "count") return { kind: "local" };
  return { kind: "search", paths: pathsIn(input) };
};

export const write: Sorter = (input) => {
  const texts = [input, ...items(input.edits)].flatMap((edit) =>
    WRITTEN.flatMap((key) => text(edit[key]) ?? []),
  );
  return { kind: "write", paths: pathsIn(input), text: texts.join("\n") };
};

export const patch: Sorter = (input) => {
  const body = text(input.patchText) ?? text(input.command) ?? "";
  const captured = (pattern: RegExp) => Array.from(body.matchAll(pattern), ([, part = ""]) => part);
  const paths = captured(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm).map((path) =>
    path.trim(),
  );
  return { kind: "write", paths, text: captured(/^\+(.*)$/gm).join("\n") };
};

/** For a tool that replaces the whole todo list. `list` and `title` name its arguments. */
export function todoList(list: string, title: string): Sorter {
  return (input) => {
    const open = items(input[list]).flatMap((todo) => (isClosed(todo) ? [] : (text(todo[title]) ?? [])));
    return { kind: "todos", change: { open } };
  };
}

export function isClosed({ status }: Payload): boolean {
  return status === "completed" || status === "cancelled" || status === "deleted";
}

/** The arguments by which any host's tools name a file, and give its new text. */
const PATHS = ["file_path", "filePath", "notebook_path", "path"];
const WRITTEN = ["content", "contents", "new_string", "newString", "new_source"];

function pathsIn(input: Payload): string[] {
  return PATHS.flatMap((key) => text(input[key]) ?? []);
}
