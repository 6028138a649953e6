import { basename, resolve } from "node:path";
import { isLocalProgram, showsFiles, steersPrograms } from "./programs.ts";
import type { Allowances, Reading } from "./reading.ts";
import { readScript } from "./shell.ts";
import type { ToolCall } from "./tool-call.ts";
import { unwrap } from "./wrappers.ts";

/** `undefined` when the command cannot be read. */
export function readShell(
  call: ToolCall & { kind: "shell" },
  cwd: string,
  { localCommands }: Allowances,
): Omit<Reading, "call"> | undefined {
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
  const found =
    commands.some(showsFiles) && PASSES_NAMES_ON.test(call.command)
      ? script.commands.flatMap(namesSought)
      : [];
  const editedInPlace = commands.filter(([program, ...args]) => editsOperands(program, args));

  return {
    outside:
      culprit === undefined ? undefined : { kind: "call", tool: call.tool, command: basename(culprit) },
    reads: located([
      ...operands,
      ...found,
      ...script.inputs,
      ...script.assignments.map(({ value }) => value),
    ]),
    writes: located([...script.outputs, ...editedInPlace.flatMap((words) => words.slice(1))]),
    saves: [],
    searches: [],
    bookkeeping: commands.filter(([program]) => program === "plankeep").map((words) => words.slice(1)),
    folders,
    selectsPlan:
      /\bPLAN_ID\b/.test(call.command) ||
      commands.some(([program, first]) => program === "plankeep" && first === "use"),
    commits: commands.some(([program, ...args]) => program === "git" && args.includes("commit")),
    background:
      call.background ||
      script.background ||
      script.commands.some(([program = ""]) => DETACHES.test(program)),
  };
}

const DETACHES = /^(nohup|setsid|disown|at|crontab|screen|tmux)$/;

const PASSES_NAMES_ON = /\bxargs\b|\bread\b|-exec|[(`]\s*find\b/;

/** What `find` looks for, at any depth. */
function namesSought([program, ...args]: readonly string[]): string[] {
  if (program !== "find") return [];
  return args
    .filter((_, index) => /^-i?(name|path)$/.test(args[index - 1] ?? ""))
    .map((name) => `**/${name}`);
}

function editsOperands(program: string | undefined, args: readonly string[]): boolean {
  return program === "tee" || (program === "sed" && args.some((arg) => /^(-i|--in-place)/.test(arg)));
}
