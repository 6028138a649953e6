/** Asks git about a project, without writing to it and without running any program that its config names. */
import { spawnSync } from "node:child_process";
import type { Env } from "../../machine.ts";

export interface Git {
  /** Whether the executable bit means anything on this file system. */
  readonly tracksModes: boolean;
  /** Gives nothing when git is missing or fails. */
  run(args: readonly string[], input?: Buffer): Buffer | undefined;
}

/** The last two undo settings under which git could overlook an edit. */
const SETTINGS = [
  ["core.fsmonitor", "false"],
  ["core.safecrlf", "false"],
  ["core.trustctime", "true"],
  ["core.checkStat", "default"],
];

export function gitIn(folder: string, env: Env): Git {
  const runWith = (settings: readonly string[][], args: readonly string[], input?: Buffer) => {
    const { status, stdout } = spawnSync("git", ["--no-optional-locks", ...args], {
      cwd: folder,
      // Windows would otherwise look for git in the project first.
      env: { ...withSettings(env, settings), NoDefaultCurrentDirectoryInExePath: "1" },
      input,
      maxBuffer: Number.POSITIVE_INFINITY,
      windowsHide: true,
    });
    return status === 0 ? stdout : undefined;
  };
  const config = String(runWith([], ["config", "-z", "--get-regexp", "^(filter\\..*|core\\.filemode)$"]) ?? "")
    .split("\0")
    .map((line) => line.split("\n"));
  const filtersOff = config.flatMap(([key = ""]) => (key.startsWith("filter.") ? [[key, ""]] : []));
  return {
    tracksModes: config.findLast(([key]) => key === "core.filemode")?.[1] !== "false",
    run: (args, input) => runWith([...SETTINGS, ...filtersOff], args, input),
  };
}

/** Unlike `-c`, the environment can name a key that holds `=`. */
function withSettings(env: Env, settings: readonly string[][]): Env {
  const first = Number(env.GIT_CONFIG_COUNT) || 0;
  const pairs = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...env, ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(first + settings.length) };
}
