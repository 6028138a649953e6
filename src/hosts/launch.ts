/** How a host's config starts plankeep: through the launcher in the stable copy, which finds a runtime. */
import { dirname } from "node:path";
import { isWindows, launcherPath, type Machine, shellWord } from "../machine.ts";
import type { Site } from "./setup.ts";

/** A program that needs no shell. */
export interface Launch {
  readonly command: string;
  readonly args: string[];
}

/** Events leave little garbage, so a small nursery keeps memory flat at no cost in time. */
export const SERVER_FLAG = "--max-semi-space-size=2";

/** `words` are the host's id, then the event's name if its payloads do not have one. */
export function hookProgram(site: Site, ...words: string[]): Launch {
  return site.isShared ? failSafeHook(site, ...words) : launch(site.machine, "hook", ...words);
}

/** Exits 0 whatever happens, even with plankeep deleted. It is for a host where a failed hook denies the call. */
export function failSafeHook({ machine }: Site, ...words: string[]): Launch {
  const { command, args } = launch(machine, "hook", ...words);
  return isWindows(machine)
    ? { command, args: [...args, "&", "exit", "0"] }
    : { command: "/bin/sh", args: ["-c", FAIL_SAFE, command, ...args] };
}

/** A line for a POSIX shell or PowerShell, whichever the host uses. */
export function hookCommandLine({ machine, isShared }: Site, ...words: string[]): string {
  const guard = isShared && !isWindows(machine) ? [`/bin/sh -c '${FAIL_SAFE}'`] : [];
  return [...guard, shellWord(machine, hookLauncher(machine)), "hook", ...words].join(" ");
}

/** The same for a host that gives the line to `cmd /c` on Windows in a way that garbles quotes. */
export function unquotedHookCommandLine(site: Site, ...words: string[]): string {
  if (!isWindows(site.machine)) return hookCommandLine(site, ...words);
  // `cd` is the one command that takes a path with spaces as it is.
  const folder = dirname(launcherPath(site.machine)).replace(/[&^]/g, "^$&");
  return `cd /d ${folder}&& .\\plankeep.cmd hook ${words.join(" ")}`;
}

export function residentServer({ machine }: Pick<Site, "machine">, host: string): Launch {
  return launch(machine, "serve", host);
}

/** Some hosts crash if their payload is not read to the end, and some need an answer. */
const FAIL_SAFE = '"$0" "$@" 2>/dev/null || { cat >/dev/null; echo "{}"; }';

function launch(machine: Machine, ...args: string[]): Launch {
  // Only cmd can start a batch file, and `call` keeps it from stripping the quotes around the path.
  return isWindows(machine)
    ? { command: "cmd.exe", args: ["/d", "/c", "call", hookLauncher(machine), ...args] }
    : { command: hookLauncher(machine), args };
}

function hookLauncher(machine: Machine): string {
  return launcherPath(machine) + (isWindows(machine) ? ".cmd" : "");
}

/** The packed package as a plugin has no launcher of its own making, and counts on the Node that npm came with. */
export function packagedHook(root: string, ...words: string[]): Launch {
  return { command: "node", args: [`${root}/dist/hook.cjs`, ...words, "--plugin"] };
}

export function packagedServer(root: string, host: string): Launch {
  return { command: "node", args: [SERVER_FLAG, `${root}/dist/serve.cjs`, host, "--plugin"] };
}
