// Everything that needs the network or a build, done before going offline.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { lock } from "proper-lockfile";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const PINS = ["package.json", "package-lock.json"];

// Asynchronous, so that the lock's heartbeat goes on during a long install.
const npm = (cwd, ...args) =>
  promisify(execFile)("npm", [...args, "--no-audit", "--no-fund", "--loglevel=error"], { cwd });

/** Installs the pinned hosts unless they are cached, and returns the folder that holds their node_modules. */
export async function installHosts(pins = "hosts") {
  const pinPath = (name) => join(CHECKOUT, "test/rig", pins, name);
  const key = createHash("sha256");
  for (const name of PINS) key.update(readFileSync(pinPath(name)));
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  const folder = resolve(
    process.env.PLANKEEP_HOSTS_DIR || join(cache, "plankeep-hosts"),
    key.digest("hex").slice(0, 12),
  );
  const ready = join(folder, "ready");
  if (existsSync(ready)) return folder;

  console.error(`Installing the pinned hosts in ${folder}. This happens once and takes a few minutes.`);
  mkdirSync(folder, { recursive: true });
  const unlock = await lock(folder, { stale: 60_000, retries: { retries: 1800, factor: 1 } });
  try {
    if (existsSync(ready)) return folder;
    for (const name of PINS) copyFileSync(pinPath(name), join(folder, name));
    // Not `npm ci`, which refuses a lockfile that lacks some platform's optional binary.
    await npm(folder, "install", "--ignore-scripts");
    // These put their binary in place with an install script. No other package's script runs.
    const { allowScripts } = JSON.parse(readFileSync(pinPath("package.json"), "utf8"));
    await npm(folder, "rebuild", ...Object.keys(allowScripts));
    writeFileSync(ready, "");
    return folder;
  } finally {
    await unlock();
  }
}

/** Builds and packs the checkout, installs the tarball in `folder`, and returns the installed package's folder. */
export async function installPacked(folder) {
  mkdirSync(folder);
  await npm(CHECKOUT, "pack", "--pack-destination", folder);
  const [tarball] = readdirSync(folder);
  await npm(folder, "install", "--prefix", folder, "--offline", `./${tarball}`);
  return join(folder, "node_modules/plankeep");
}
