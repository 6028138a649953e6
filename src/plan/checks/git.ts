/** Asks git about a project, without writing to it and without running any program that its config names. */
import { spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bestEffort } from "../../error.ts";
import type { Env } from "../../machine.ts";

export interface Git {
  /** Whether the executable bit means anything on this file system. */
  readonly tracksModes: boolean;
  /** Gives nothing when git is missing or fails. */
  run(args: readonly string[], input?: Buffer): Buffer | undefined;
}

const PATIENCE_MS = 60_000;
const CONFIG = ["config", "-z", "--get-regexp", "^(filter\\..*|core\\.filemode)$"];
/** The last two undo settings under which git could overlook an edit. */
const SETTINGS = [
  "core.fsmonitor=false",
  "core.safecrlf=false",
  "core.trustctime=true",
  "core.checkStat=default",
];

export function gitIn(folder: string, env: Env): Git {
  const runWith = (
    settings: readonly string[],
    args: readonly string[],
    stdin: number | "ignore" = "ignore",
  ) => {
    const options = ["--no-optional-locks", ...settings.flatMap((setting) => ["-c", setting])];
    const { status, stdout } = spawnSync("git", [...options, ...args], {
      cwd: folder,
      // Windows would otherwise look for git in the project first.
      env: { ...env, NoDefaultCurrentDirectoryInExePath: "1" },
      stdio: [stdin, "pipe", "ignore"],
      maxBuffer: Number.POSITIVE_INFINITY,
      timeout: PATIENCE_MS,
      windowsHide: true,
    });
    return status === 0 ? stdout : undefined;
  };
  const config = (runWith([], CONFIG)?.toString() ?? "").split("\0").map((line) => line.split("\n"));
  const filters = config.flatMap(([key = ""]) => (key.startsWith("filter.") ? key : []));
  // `-c` cannot name a key that holds `=` or is not UTF-8, so such a filter cannot be turned off.
  const isSafe = filters.every((key) => !/[=\ufffd]/.test(key));
  return {
    tracksModes: config.findLast(([key]) => key === "core.filemode")?.[1] !== "false",
    run(args, input) {
      if (!isSafe) return undefined;
      const run = (stdin?: number) => runWith([...SETTINGS, ...filters.map((key) => `${key}=`)], args, stdin);
      return input ? bestEffort(() => asOpenFile(input, run)) : run();
    },
  };
}

/** In Codex's sandbox Node cannot close its pipe to a child, which then waits for the end of its input (0.177.4). */
function asOpenFile<T>(content: Buffer, use: (fd: number) => T): T {
  const folder = mkdtempSync(join(tmpdir(), "plankeep-"));
  try {
    writeFileSync(join(folder, "input"), content);
    const fd = openSync(join(folder, "input"), "r");
    try {
      return use(fd);
    } finally {
      closeSync(fd);
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
