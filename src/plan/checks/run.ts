/** One run of a check, and what it proves. */
import spawn from "cross-spawn";
import { parse } from "unbash";
import { errorCode } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import type { Place } from "../files/project.ts";
import type { CheckResult } from "../model.ts";
import { needsShell } from "./command-line.ts";
import { changedBetween, contentOf, hashOfContent } from "./content.ts";
import { fingerprintOf, type Verdict } from "./verdict.ts";

export interface Run {
  readonly verdict: Exclude<Verdict, "not run">;
  /** How a failed run ended, such as `exit 1`. */
  readonly failure?: string;
  /** The files that changed under a run that would otherwise have passed. */
  readonly changed: readonly string[];
  resultFor(command: string): CheckResult;
}

const SHELL = /(?:^|[\\/])(?:sh|bash|zsh|dash|cmd|pwsh|powershell)(?:\.exe)?$/i;

/** Whether a command line is this check: the same words, or a shell given the check as its script. */
export function isRunOf(command: string, args: readonly string[]): boolean {
  const [program = "", flag = "", script = ""] = args;
  const isScript = args.length === 3 && SHELL.test(program) && /^(?:-l?c|\/c|-command)$/i.test(flag);
  return (
    hasWords(command, args) || (isScript && (script.trim() === command || hasWords(command, wordsOf(script))))
  );
}

/** Always in the project's root: the same words in another folder would be another check. */
export function runCheck({ env, now }: Machine, place: Place, args: readonly string[], output: 1 | 2): Run {
  const [program = "", ...rest] = args;
  const before = contentOf(place, env);
  const { status, signal, error } = spawn.sync(program, rest, {
    cwd: place.root,
    env: { ...env, PWD: place.root },
    stdio: [0, output, 2],
  });
  const at = new Date(now()).toISOString().replace(/\.\d+/, "");
  if (status !== 0) {
    const failure = error ? `could not start: ${errorCode(error)}` : (signal ?? `exit ${status}`);
    return { verdict: "failed", failure, changed: [], resultFor: () => ({ passed: false, at }) };
  }
  const changed = changedBetween(before, contentOf(place, env));
  // A run over changing files speaks for no content at all.
  const content = changed.length > 0 ? "" : hashOfContent(before);
  return {
    verdict: changed.length > 0 ? "stale" : "passed",
    changed,
    resultFor: (command) => ({ passed: true, at, fingerprint: fingerprintOf(command, content) }),
  };
}

function hasWords(command: string, args: readonly string[]): boolean {
  // On Windows a backslash is part of a path, and escapes nothing.
  return [command, command.replaceAll("\\", "\\\\")]
    .map(wordsOf)
    .some((words) => words.length > 0 && words.join("\0") === args.join("\0"));
}

/** None, unless the text is one plain command. */
function wordsOf(text: string): string[] {
  const { commands, errors } = parse(text);
  const command =
    commands.length === 1 && !errors?.length && !needsShell(text) ? commands[0]?.command : undefined;
  if (command?.type !== "Command" || !command.name) return [];
  return [command.name, ...command.args].map((word) => (word.type === "Word" ? word.value : word.text));
}
