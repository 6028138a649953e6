import { cpSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { sync as spawnSync } from "cross-spawn";
import { expect } from "vitest";

const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const RELEASE_0_1_0 = "031c18a";
/** What `npm run` adds to the environment would steer the npm that we start. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(config_(local_|global_)?prefix|package|lifecycle)/.test(name),
  ),
);

export function run(cwd, program, ...args) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
  expect(status, stderr).toBe(0);
  return stdout;
}

/** The checkout as a fresh clone has it, with nothing installed or built. */
function freshCopy(folder) {
  const names = run(CHECKOUT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split(
    "\0",
  );
  const deleted = run(CHECKOUT, "git", "ls-files", "-z", "--deleted").split("\0");
  for (const name of names.filter((name) => !deleted.includes(name)))
    cpSync(join(CHECKOUT, name), join(folder, name));
  return folder;
}

function packed(folder) {
  run(folder, "npm", "pack");
  return join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".tgz")),
  );
}

/** What to give `npm install`, made in an empty folder. */
export const SOURCES = {
  "a tarball": (folder) => packed(freshCopy(folder)),
  "a git URL"(folder) {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.test"];
    freshCopy(folder);
    for (const args of [["init"], ["add", "."], ["commit", "--message", "All of it"]])
      run(folder, "git", ...identity, ...args);
    return `git+${pathToFileURL(folder)}`;
  },
};

export function previousRelease(folder) {
  run(CHECKOUT, "git", "clone", "--no-checkout", ".", folder);
  run(folder, "git", "checkout", RELEASE_0_1_0);
  return packed(folder);
}

/** Installs globally under `prefix`, and returns the command. */
export function installGlobally(prefix, spec) {
  mkdirSync(prefix, { recursive: true });
  run(prefix, "npm", "install", "--global", "--prefix", prefix, "--no-audit", spec);
  return join(prefix, process.platform === "win32" ? "" : "bin", "plankeep");
}
