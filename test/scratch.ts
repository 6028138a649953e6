import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const BIN = fileURLToPath(new URL("../dist/plankeep.cjs", import.meta.url));

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** A project and a home that last for one test. Both paths hold a space, as users' paths do. */
export function scratch(files = {}) {
  const base = realpathSync.native(mkdtempSync(join(tmpdir(), "plankeep-")));
  onTestFinished(() => rmSync(base, { recursive: true, force: true }));
  const root = join(base, "my project");
  const home = join(base, "my home");
  for (const folder of [root, home]) mkdirSync(folder);
  writeFiles(root, files);
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home };
  return {
    base,
    root,
    home,
    env,
    machine: { env, home, cwd: root, now: Date.now },
    read: (name) => readFileSync(join(root, name), "utf8"),
    write: (more) => writeFiles(root, more),
    /** Runs the built CLI. `options.env` adds to the scratch environment. */
    run: (args, options = {}) =>
      spawnSync(process.execPath, [BIN, ...args], {
        cwd: root,
        encoding: "utf8",
        ...options,
        env: { ...env, ...options.env },
      }),
  };
}
