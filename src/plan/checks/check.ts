import type { Check, CheckResult } from "../model.ts";
import type { Listing } from "./project-files.ts";

export type Verdict = "passed" | "not run" | "failed" | "outdated";

const SHELL = /(?:^|[\\/])(?:sh|bash|zsh|dash|cmd|pwsh|powershell)(?:\.exe)?$/i;

/** A pass counts only while no file of the project has changed since. The files are listed only if needed. */
export function verdictOf({ result }: Check, listFiles: () => Listing): Verdict {
  if (!result) return "not run";
  if (!result.passed) return "failed";
  const listing = listFiles();
  const passedAt = Date.parse(result.at);
  // The change time cannot be set back, and moves when a file is renamed.
  const isChanged = listing.files.some(({ stats }) => stats && !(Math.floor(stats.ctimeMs) <= passedAt));
  return isChanged || (result.files ?? countOf(listing)) !== countOf(listing) ? "outdated" : "passed";
}

export function resultOf(passed: boolean, now: number, listFiles: () => Listing): CheckResult {
  return { passed, at: new Date(now).toISOString(), files: passed ? countOf(listFiles()) : undefined };
}

/** Whether a command line is this check: the same words, or a shell given the check as its script. */
export function isRunOf(command: string, args: readonly string[]): boolean {
  const words = (text: string) =>
    text
      .replace(/["'\\]/g, "")
      .replace(/\s+/g, " ")
      .trim();
  const [program = "", flag = "", script = ""] = args;
  const isScript = args.length === 3 && SHELL.test(program) && /^(?:-l?c|\/c|-command)$/i.test(flag);
  return (
    (isScript && words(script) === words(command)) ||
    (!needsShell(command) && words(args.join(" ")) === words(command))
  );
}

/** What to type after `plankeep verify --` to run this check. */
export function commandLineFor(command: string): string {
  return needsShell(command) ? `sh -c '${command.replaceAll("'", "'\\''")}'` : command;
}

/** The caller's shell would act on these before `verify` saw them. */
function needsShell(command: string): boolean {
  return /[|&;<>$`*?]|^\w+=/.test(command.replace(/'[^']*'|"[^"$`]*"/g, ""));
}

function countOf({ files }: Listing): number {
  return files.filter(({ stats }) => stats).length;
}
