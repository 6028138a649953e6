import { basename, resolve } from "node:path";
import type { Cause } from "./standing.ts";
import type { ToolCall } from "./tool-call.ts";

/** What the user's own config adds to the allow-list. */
export interface Allowances {
  /** Tool names. A final `*` matches any ending. */
  readonly localTools: readonly string[];
  /** The first words of shell commands. */
  readonly localCommands: readonly string[];
}

/** What a tool call is about to do, as far as its text tells. */
export interface Reading {
  readonly call: ToolCall;
  /** Present unless the call is known to be local. */
  readonly outside?: Cause;
  /** Paths that it may show the content of, and paths that it may change. They can hold wildcards. */
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  /** The arguments of each plankeep command in it. */
  readonly bookkeeping: readonly (readonly string[])[];
  readonly background: boolean;
}

export async function readCall(call: ToolCall, cwd: string, allowances: Allowances): Promise<Reading> {
  const plain = { call, reads: [], writes: [], bookkeeping: [], background: false };
  const outside: Cause = { kind: "call", tool: call.tool };
  switch (call.kind) {
    case "local":
      return plain;
    case "read":
      return { ...plain, reads: call.paths.map((path) => resolve(cwd, path)) };
    case "write": {
      // Editing tools echo the lines around a change.
      const paths = call.paths.map((path) => resolve(cwd, path));
      return { ...plain, reads: paths, writes: paths };
    }
    case "shell":
      return { ...plain, ...((await readShell(call, cwd, allowances)) ?? { outside }) };
    default:
      return allowances.localTools.some((name) => namesTool(name, call.tool)) ? plain : { ...plain, outside };
  }
}

async function readShell(
  call: ToolCall & { kind: "shell" },
  cwd: string,
  { localCommands }: Allowances,
): Promise<Omit<Reading, "call"> | undefined> {
  const [{ readScript }, { isLocalProgram, showsFiles, steersPrograms }, { unwrap }] = await Promise.all([
    import("./shell.ts"),
    import("./programs.ts"),
    import("./wrappers.ts"),
  ]);
  const script = readScript(call.command);
  if (!script) return undefined;
  const commands = script.commands.flatMap((words) => unwrap(words));
  const isAllowed = (words: readonly string[]) =>
    localCommands.some((start) => start.split(" ").every((word, index) => word === words[index]));

  const culprit =
    commands.find((words) => !isLocalProgram(words) && !isAllowed(words))?.[0] ??
    script.assignments.find(({ name, value }) => steersPrograms(name, value))?.name ??
    [...script.inputs, ...script.outputs].find((path) => /^\/dev\/(tcp|udp)\//.test(path));

  // Which `cd` has run by the time a file is opened depends on the run, so each folder counts.
  const folders = [resolve(cwd, call.cwd ?? "")];
  for (const [program, target] of commands) {
    if ((program === "cd" || program === "pushd") && target)
      folders.push(resolve(folders.at(-1) ?? cwd, target));
  }
  const located = (words: readonly string[]) =>
    // An option's value, or the path in git's `HEAD:path`, names a file too.
    words.flatMap((word) =>
      folders.map((folder) => resolve(folder, word.replace(/^(-[^=]*=|[^/:]{2,}:|:)/, ""))),
    );
  const operands = commands.filter(showsFiles).flatMap((words) => words.slice(1));
  const editedInPlace = commands.filter(([program, ...args]) => editsOperands(program, args));

  return {
    outside:
      culprit === undefined ? undefined : { kind: "call", tool: call.tool, command: basename(culprit) },
    reads: located([...operands, ...script.inputs, ...script.assignments.map(({ value }) => value)]),
    writes: located([...script.outputs, ...editedInPlace.flatMap((words) => words.slice(1))]),
    bookkeeping: commands.filter(([program]) => program === "plankeep").map((words) => words.slice(1)),
    background:
      call.background ||
      script.background ||
      script.commands.some(([program = ""]) => DETACHES.test(program)),
  };
}

const DETACHES = /^(nohup|setsid|disown|at|crontab|screen|tmux)$/;

function editsOperands(program: string | undefined, args: readonly string[]): boolean {
  return program === "tee" || (program === "sed" && args.some((arg) => /^(-i|--in-place)/.test(arg)));
}

function namesTool(name: string, tool: string): boolean {
  return name.endsWith("*") ? tool.startsWith(name.slice(0, -1)) : tool === name;
}
