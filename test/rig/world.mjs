import { execFileSync, spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { Child } from "./child.mjs";
import { openConversation } from "./conversation.mjs";
import { drivers } from "./drivers/index.mjs";
import { installed } from "./offline.mjs";

/**
 * The hosts and their Node come first, then the system's programs: a version manager's shims are slow, and would
 * be charged to hooks that run Python. Nothing on it is called plankeep, as after `npx plankeep install`.
 */
function hostsPath(modules) {
  const folders = [join(modules, ".bin"), "/usr/bin", "/bin", ...process.env.PATH.split(delimiter)];
  return folders.filter((folder) => !existsSync(join(folder, "plankeep"))).join(delimiter);
}

/** A scratch HOME and git project, in which to run plankeep and open conversations. Call `close` when done. */
export function world({ files = {}, homeFiles = {}, node = process.execPath } = {}) {
  const { modules, plankeep } = installed();
  const base = realpathSync(mkdtempSync(join(tmpdir(), "w-")));
  const [root, home, temp] = ["my project", "my home", "tmp"].map((name) => join(base, name));
  for (const folder of [root, home, temp]) mkdirSync(folder);
  // With a TMPDIR of its own, HOME is not inside the folder that sandboxes leave writable.
  const env = { PATH: hostsPath(modules), HOME: home, TMPDIR: temp, SHELL: "/bin/bash", LANG: "C.UTF-8" };
  const cleanups = [];

  const self = {
    base,
    root,
    home,
    env,
    read: (name) => readFileSync(resolve(root, name), "utf8"),
    write(more, folder = root) {
      for (const [name, content] of Object.entries(more)) {
        const file = resolve(folder, name);
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, content);
      }
    },
    plankeep: (args, { node: runtime = node, ...options } = {}) =>
      spawnSync(runtime, [join(plankeep, "dist/plankeep.cjs"), ...args], {
        encoding: "utf8",
        ...options,
        cwd: resolve(root, options.cwd ?? "."),
        env: { ...env, ...options.env },
      }),
    start(command, args, options = {}) {
      const child = new Child(command, args, { cwd: options.cwd ?? root, env: { ...env, ...options.env } });
      self.onClose(() => child.kill());
      return child;
    },
    open(name, options) {
      if (!drivers[name])
        throw new Error(`No driver "${name}". There are: ${Object.keys(drivers).join(", ")}.`);
      return openConversation(self, drivers[name], options);
    },
    onClose: (cleanup) => cleanups.unshift(cleanup),
    async close() {
      for (const cleanup of cleanups.splice(0)) await cleanup();
      rmSync(base, { recursive: true, force: true, maxRetries: 5 });
    },
  };

  execFileSync("git", ["init", "--quiet"], { cwd: root, env });
  self.write(files);
  self.write(homeFiles, home);
  return self;
}
