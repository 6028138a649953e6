import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { installHosts, installPacked } from "./install.mjs";

class RigError extends Error {}

const PATH = [process.env.PATH, "/usr/sbin", "/sbin"].join(delimiter);

/** Arguments for `unshare` that run what follows them with loopback as the only network. */
const ISOLATE = [
  ...(process.getuid?.() === 0 ? [] : ["--user", "--map-root-user"]),
  ...["--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"],
];

function requireNamespaces() {
  const trial = spawnSync("unshare", [...ISOLATE, "true"], { env: { PATH }, encoding: "utf8" });
  if (trial.status === 0) return;
  throw new RigError(
    `The hosts run only in a network namespace, and none could be made: ${trial.error?.message ?? trial.stderr.trim()}\n` +
      "Use Linux with util-linux and iproute2, as root or with unprivileged user namespaces allowed.",
  );
}

/**
 * Runs a command with the hosts and the packed plankeep ready, loopback as the only network, a scratch HOME and
 * an empty environment. Resolves to its exit code.
 */
async function runOffline(command, cwd) {
  requireNamespaces();
  const [hosts, older] = [await installHosts(), await installHosts("older-hosts")];
  const scratch = mkdtempSync(join(tmpdir(), "plankeep-rig-"));
  // The command gets a terminal's Ctrl-C too. Outliving it lets the scratch folder be removed.
  const outlive = () => {};
  process.on("SIGINT", outlive);
  try {
    const packed = await installPacked(join(scratch, "packed"));
    const [HOME, TMPDIR] = [join(scratch, "home"), join(scratch, "tmp")];
    for (const folder of [HOME, TMPDIR]) mkdirSync(folder);
    const child = spawn("unshare", [...ISOLATE, ...command], {
      cwd,
      stdio: "inherit",
      env: {
        PATH,
        HOME,
        TMPDIR,
        LANG: "C.UTF-8",
        RIG_HOSTS: hosts,
        RIG_OLDER_HOSTS: older,
        RIG_PACKED: packed,
      },
    });
    const [code] = await once(child, "exit");
    return code ?? 1;
  } finally {
    process.off("SIGINT", outlive);
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** `runOffline` for a script's top level: the command's exit code becomes this process's. */
export async function launch(command, cwd) {
  try {
    process.exitCode = await runOffline(command, cwd);
  } catch (error) {
    if (!(error instanceof RigError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}

/** Whether this process was started by `runOffline`. */
export function isOffline() {
  const addresses = Object.values(networkInterfaces()).flat();
  return Boolean(process.env.RIG_HOSTS) && addresses.every((address) => address.internal);
}

/** Where `runOffline` put things: the hosts' node_modules, their Node 24, and the installed tarball. */
export function installed() {
  if (!isOffline()) {
    throw new RigError(
      "The hosts run only offline. Use `npm run test:hosts`, or `node test/rig/run.mjs --exec COMMAND`.",
    );
  }
  const modules = join(process.env.RIG_HOSTS, "node_modules");
  return { modules, node24: join(modules, "node/bin/node"), plankeep: process.env.RIG_PACKED };
}
