import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { sync as spawnSync } from "cross-spawn";
import type { Host } from "../hosts/host.ts";
import { isWindows, type Machine } from "../machine.ts";

const VERSION_TIMEOUT_MS = 30_000;

export function isPresent(host: Host, machine: Machine): boolean {
  return existsSync(host.userDir(machine)) || findProgram(machine, host.program) !== undefined;
}

/** Asked only of a host whose version matters, since some take seconds to start. */
export function versionOf(host: Host, machine: Machine): string | undefined {
  const program = host.versions && findProgram(machine, host.program);
  if (!program) return undefined;
  const options = { env: machine.env, cwd: machine.home, timeout: VERSION_TIMEOUT_MS };
  const { stdout } = spawnSync(program, ["--version"], options);
  return /\d+\.\d+\.\d+/.exec(String(stdout))?.[0];
}

export function findProgram(machine: Machine, name: string): string | undefined {
  const names = isWindows(machine) ? [`${name}.exe`, `${name}.cmd`] : [name];
  const folders = (machine.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders
    .flatMap((folder) => names.map((each) => join(folder, each)))
    .find((file) => existsSync(file));
}
