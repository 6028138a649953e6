import { cpSync, mkdirSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { sync as spawnSync } from "cross-spawn";
import { expect, test } from "vitest";
import { GOAL, PLAN } from "../sample.ts";
import { scratch } from "../scratch.ts";

const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
/** What `npm run` adds to the environment would steer the npm that we start. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(config_(local_|global_)?prefix|package|lifecycle)/.test(name),
  ),
);

function run(cwd, program, ...args) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
  expect(status, stderr).toBe(0);
  return stdout;
}

/** The checkout as a fresh clone has it, with nothing installed or built. */
function freshCopy(base) {
  const copy = join(base, "source");
  cpSync(CHECKOUT, copy, {
    recursive: true,
    filter: (path) => !["node_modules", "dist", ".git"].includes(basename(path)),
  });
  return copy;
}

const SOURCES = {
  "a tarball"(base) {
    run(freshCopy(base), "npm", "pack", "--pack-destination", base);
    return join(
      base,
      readdirSync(base).find((name) => name.endsWith(".tgz")),
    );
  },
  "a git URL"(base) {
    const git = (...args) =>
      run(join(base, "source"), "git", "-c", "user.name=test", "-c", "user.email=test@example.test", ...args);
    const url = `git+${pathToFileURL(freshCopy(base))}`;
    for (const args of [["init"], ["add", "."], ["commit", "--message", "All of it"]]) git(...args);
    return url;
  },
};

test.each(Object.keys(SOURCES))("%s installs locally and globally, and recites", (source) => {
  const project = scratch({ "task_plan.md": PLAN, "package.json": "{}" });
  const spec = SOURCES[source](project.base);
  const prefix = join(project.base, "global");
  mkdirSync(prefix);
  run(project.root, "npm", "install", spec);
  run(project.root, "npm", "install", "--global", "--prefix", prefix, spec);

  const input = JSON.stringify({ hook_event_name: "SessionStart", source: "startup", session_id: "one" });
  for (const bin of [
    join(project.root, "node_modules/.bin"),
    join(prefix, process.platform === "win32" ? "" : "bin"),
  ]) {
    const { stdout } = spawnSync(join(bin, "plankeep"), ["hook", "claude-code"], {
      cwd: project.root,
      env: project.env,
      input,
    });
    expect(String(stdout)).toContain(GOAL);
  }
  const library = `import("plankeep").then(({ parsePlan }) => console.log(parsePlan("# ${GOAL}").goal))`;
  expect(run(project.root, process.execPath, "--eval", library)).toContain(GOAL);
});
