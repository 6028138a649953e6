import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { sync as spawnSync } from "cross-spawn";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { COPY, machineWith, snapshot, THEIRS } from "../install/machine.ts";
import { GOAL } from "../sample.ts";
import { installGlobally, previousRelease, run, SOURCES } from "./sources.ts";

const BUILD_MS = 600_000;
const OLD_HOSTS = ["claude-code", "codex", "cursor", "opencode", "kilo", "codebuddy", "mastra-code"];
const shelf = mkdtempSync(join(tmpdir(), "plankeep-packages-"));
const newFolder = () => mkdtempSync(join(shelf, "source-"));
afterAll(() => rmSync(shelf, { recursive: true, force: true }), BUILD_MS);

let oldTarball = "";
beforeAll(() => {
  oldTarball = previousRelease(newFolder());
}, BUILD_MS);

/** A person with configs of their own, and a project with no plan yet. */
function person() {
  const machine = machineWith(THEIRS);
  rmSync(join(machine.root, "task_plan.md"));
  const env = { ...machine.env, PATH: machine.env.PATH + delimiter + dirname(process.execPath) };
  const start = (command, args, input) =>
    spawnSync(command, args, { cwd: machine.root, env, input, encoding: "utf8" });
  return {
    ...machine,
    start,
    using:
      (bin) =>
      (...args) => {
        const { status, stdout, stderr } = start(bin, args);
        expect(status, stdout + stderr).toBe(0);
        return stdout;
      },
    /** Fires the command that Claude Code's config names. */
    hook(session_id, hook_event_name, more = { source: "startup" }) {
      const { hooks } = JSON.parse(machine.read(".claude/skills/plankeep/hooks/hooks.json"));
      const { command, args } = hooks.SessionStart[0].hooks[0];
      return start(command, args, JSON.stringify({ session_id, hook_event_name, cwd: machine.root, ...more }))
        .stdout;
    },
  };
}

/** Progress is recited to the next conversation, and what was written after a web search is not. */
function expectMainJob({ hook }, plankeep) {
  plankeep("done", "1");
  expect(hook("reader", "SessionStart")).toMatch(new RegExp(`${GOAL}.*Release`));
  hook("reader", "PreToolUse", { tool_name: "WebSearch", tool_input: {} });
  hook("reader", "PreToolUse", { tool_name: "Bash", tool_input: { command: "plankeep add 2 MARKER7" } });
  plankeep("add", "2", "MARKER7");
  hook("reader", "Stop", {});
  const heard = hook("next", "SessionStart");
  expect(heard).toContain(GOAL);
  expect(heard).not.toContain("MARKER7");
}

const NEW_PLAN = ["new", GOAL, "--phase", "Parse: dates", "--phase", "Release: tag"];

describe.each(Object.keys(SOURCES))("from %s", (source) => {
  let spec = "";
  beforeAll(() => {
    spec = SOURCES[source](newFolder());
  }, BUILD_MS);

  test("a new install does the main job, and the package is a library and a plugin", () => {
    const user = person();
    const before = user.configs();
    const plankeep = user.using(installGlobally(join(user.base, "global"), spec));
    plankeep("install", "claude-code");
    plankeep("doctor");
    plankeep(...NEW_PLAN);
    expectMainJob(user, plankeep);
    plankeep("uninstall");
    expect(user.configs()).toEqual(before);

    user.write({ "package.json": "{}" });
    run(user.root, "npm", "install", "--no-audit", spec);
    const library = `import("plankeep").then(({ parsePlan }) => console.log(parsePlan("# ${GOAL}").goal))`;
    expect(run(user.root, process.execPath, "--eval", library)).toContain(GOAL);
    for (const name of [
      ".claude-plugin/plugin.json",
      ".codex-plugin/plugin.json",
      "dist/claude-code/.mcp.json",
      "bin/plankeep",
    ])
      expect(existsSync(join(user.root, "node_modules/plankeep", name)), name).toBe(true);
  });

  test("an upgrade over 0.1.0 keeps its hooks, plan and records working", () => {
    const [user, leaver] = [person(), person()];
    const before = user.configs();
    const prefix = join(user.base, "global");
    const bin = installGlobally(prefix, oldTarball);
    const plankeep = user.using(bin);
    for (const each of [user, leaver]) each.using(bin)("install", ...OLD_HOSTS);
    leaver.using(bin)("install", ...OLD_HOSTS, "--project");
    plankeep(...NEW_PLAN);
    expect(user.hook("old", "SessionStart")).toContain(GOAL);

    installGlobally(prefix, spec);
    expect(user.hook("before", "SessionStart")).toContain(GOAL);
    expect(user.start(bin, ["doctor", "claude-code"]).stdout).toMatch(/Run `plankeep install claude-code`/);
    // This refreshes the copy under the hooks that 0.1.0 wrote for the other hosts.
    plankeep("install", "cursor");
    expect(user.hook("between", "SessionStart")).toContain(GOAL);

    plankeep("install", ...OLD_HOSTS);
    expect(Object.values(user.configs()).join()).not.toMatch(/(hook|serve)\.cjs/);
    plankeep("doctor", ...OLD_HOSTS.filter((id) => id !== "codex"));
    expectMainJob(user, plankeep);
    plankeep("uninstall");
    leaver.using(bin)("uninstall", "--project");
    leaver.using(bin)("uninstall");
    for (const each of [user, leaver]) {
      expect(each.configs()).toEqual(before);
      expect(existsSync(join(each.home, COPY))).toBe(false);
    }
    expect(snapshot(leaver.root)).toEqual({});
  });
});
