// The folder, home and environment that one agent gets. They keep runs apart; they are not a security sandbox.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { bestEffort } from "../error.ts";
import type { Env, Machine } from "../machine.ts";

/** What programs need in order to start and to reach a network. */
const ORDINARY = [
  ...["PATH", "LANG", "LC_*", "TZ", "SHELL", "USER", "LOGNAME"],
  ...["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR"],
  ...["SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROGRAMFILES"],
];

export interface Workspace {
  readonly dir: string;
  readonly work: string;
  readonly home: string;
  readonly bin: string;
  readonly temp: string;
}

export function workspaceAt(dir: string): Workspace {
  return {
    dir,
    work: join(dir, "work"),
    home: join(dir, "home"),
    bin: join(dir, "bin"),
    temp: join(dir, "tmp"),
  };
}

/** Its name is random and it lies far from the results, so that no path tells an agent or a judge the arm. */
export function createWorkspace({ env }: Machine): Workspace {
  const workspace = workspaceAt(realpathSync.native(mkdtempSync(join(env.TMPDIR || tmpdir(), "job-"))));
  for (const folder of Object.values(workspace)) mkdirSync(folder, { recursive: true });
  return workspace;
}

export function removeWorkspace({ dir }: Workspace): void {
  // An agent can leave files that cannot be removed, which is no reason to lose its result.
  bestEffort(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
}

/** The variables with one of these names, in which `*` matches any characters. */
export function pickVariables(env: Env, names: readonly string[]): Env {
  const patterns = names.map((name) => name.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*"));
  const wanted = new RegExp(`^(${patterns.join("|")})$`, "i");
  return Object.fromEntries(Object.entries(env).filter(([name]) => wanted.test(name)));
}

function homeVariables({ home }: Workspace): Env {
  return {
    HOME: home,
    USERPROFILE: home,
    APPDATA: join(home, "AppData/Roaming"),
    LOCALAPPDATA: join(home, "AppData/Local"),
    XDG_CONFIG_HOME: join(home, ".config"),
    XDG_DATA_HOME: join(home, ".local/share"),
    XDG_STATE_HOME: join(home, ".local/state"),
    XDG_CACHE_HOME: join(home, ".cache"),
  };
}

/** Holds no credential: a runner adds those that its agent needs. */
export function workspaceEnv({ env }: Machine, workspace: Workspace): Env {
  const { PATH, Path, ...ordinary } = pickVariables(env, ORDINARY);
  const { bin, temp, work } = workspace;
  return {
    ...ordinary,
    ...homeVariables(workspace),
    PATH: [bin, PATH ?? Path].filter(Boolean).join(delimiter),
    PWD: work,
    TMPDIR: temp,
    TEMP: temp,
    TMP: temp,
  };
}

/** Makes a Node script a command. It sets the home itself, since an agent under `handoff` has its own. */
export function addCommand(workspace: Workspace, name: string, script: string): void {
  const launcher = `#!/usr/bin/env node
const env = { ...process.env, ...${JSON.stringify(homeVariables(workspace))} };
const args = [${JSON.stringify(script)}, ...process.argv.slice(2)];
process.exitCode = require("node:child_process").spawnSync(process.execPath, args, { env, stdio: "inherit" }).status ?? 1;
`;
  writeFileSync(join(workspace.bin, "package.json"), '{ "type": "commonjs" }\n');
  writeFileSync(join(workspace.bin, name), launcher, { mode: 0o755 });
  if (process.platform === "win32")
    writeFileSync(join(workspace.bin, `${name}.cmd`), `@node "%~dp0${name}" %*\r\n`);
}
