import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { MARKER, PLAN } from "../sample.ts";
import { BIN, writeFiles } from "../scratch.ts";
import { ALL, machineWith, snapshot, THEIRS } from "./machine.ts";

const STATE = ".local/state/plankeep";
const PROMPT = "Import the quarterly figures";

/** A machine with git, on which conversations can be played. */
function used(homeFiles = {}) {
  const machine = machineWith(homeFiles);
  const { root, env, home } = machine;
  const withGit = { env: { ...env, PATH: process.env.PATH } };
  const start = (program, args, more = {}) =>
    spawnSync(process.execPath, [program, ...args], {
      cwd: root,
      encoding: "utf8",
      ...more,
      env: { ...withGit.env, ...more.env },
    });
  const run = (args, more) => start(BIN, args, more);
  const git = (...args) => execFileSync("git", args, { cwd: root, ...withGit, stdio: "pipe" });
  git("init");
  git("add", ".");
  const hook = (event, fields, { host = "claude-code", flags = [], ...more } = {}) =>
    start(join(BIN, "../hook.cjs"), [host, ...flags], {
      ...more,
      input: JSON.stringify({ hook_event_name: event, session_id: "one", cwd: root, ...fields }),
    }).stdout;
  const converse = (options) => {
    hook("SessionStart", { source: "startup" }, options);
    hook("UserPromptSubmit", { prompt: PROMPT }, options);
  };
  const hasPrompt = () => JSON.stringify(snapshot(home)).includes(PROMPT);
  return { ...machine, inProject: run, hook, converse, hasPrompt };
}

test.each([
  ["none", undefined],
  ["some", "*.png binary\n"],
  ["some with no last line break", "*.png binary"],
])(
  "from anywhere, the last uninstall --purge leaves only plan files, where git had attributes: %s",
  (_, attributes) => {
    const { run, inProject, converse, write, root, home, base } = used(THEIRS);
    if (attributes) write({ ".git/info/attributes": attributes });
    const before = [snapshot(home), snapshot(root)];
    run("install", ...ALL);
    converse();
    inProject(["done", "2.1"]);
    expect(snapshot(root)[join(".git", "info", "attributes")]).toContain("merge=plankeep");

    const dryRun = inProject(["uninstall", "--purge", "--dry-run"], { cwd: base }).stdout;
    expect(dryRun).toMatch(/update .*attributes\n.*\n.*remove .*\.planning.\n.*remove .*state.plankeep/);
    expect(existsSync(join(home, STATE))).toBe(true);
    expect(inProject(["uninstall", "--purge"], { cwd: base })).toMatchObject({ status: 0, stderr: "" });
    const planFiles = {
      "task_plan.md": expect.stringContaining("[x] Handle quotes"),
      "progress.md": expect.any(String),
    };
    expect([snapshot(home), snapshot(root)]).toEqual([before[0], { ...before[1], ...planFiles }]);
  },
);

test("a plain uninstall takes git's settings, and keeps the user's data for a reinstall", () => {
  const { run, inProject, converse, hasPrompt, root } = used();
  const git = snapshot(join(root, ".git"));
  run("install", "claude-code");
  converse();
  inProject(["done", "2.1"]);
  expect(inProject(["uninstall"]).stdout).toMatch(/stay\. `plankeep uninstall --purge`/);
  expect(snapshot(join(root, ".git"))).toEqual(git);
  expect(hasPrompt()).toBe(true);
  expect(inProject(["undo"]).status).toBe(0);
});

test.each(["\n", "\r\n"])(
  "an earlier version's git settings go too, and the user's lines (%j) and plans stay",
  (lineEnd) => {
    const { inProject, write, root } = used();
    const { config } = snapshot(join(root, ".git"));
    const rules = "\n# plankeep: plans in /\n/findings.md merge=union\n/task_plan.md merge=plankeep\n";
    write({
      ".git/config": `${config}[merge "plankeep"]\n\tdriver = true\n`,
      ".git/info/attributes": `*.png binary${rules}/notes.txt merge=union\n`.replaceAll("\n", lineEnd),
      ".planning/.local/history": "",
      ".planning/mine/task_plan.md": PLAN,
    });
    inProject(["uninstall", "--purge"]);
    expect(snapshot(join(root, ".git"))).toMatchObject({
      config,
      [join("info", "attributes")]: `*.png binary${lineEnd}/notes.txt merge=union${lineEnd}`,
    });
    expect(readdirSync(join(root, ".planning"))).toEqual(["mine"]);
  },
);

test.each([
  ["another host has an install", ["codex", "cursor"], {}, ["codex"]],
  [
    "Codex has the plugin, even disabled",
    ["cursor"],
    { ".codex/config.toml": '[plugins."plankeep@x"]\nenabled = false\n' },
    [],
  ],
  [
    "Claude Code has the plugin for another project",
    ["cursor"],
    {
      ".claude/plugins/installed_plugins.json":
        '{"plugins": {"plankeep@x": [{"projectPath": "/elsewhere"}]}}',
    },
    [],
  ],
])("nothing is purged while %s", (_, hosts, homeFiles, args) => {
  const { run, converse, hasPrompt } = used(homeFiles);
  run("install", ...hosts);
  converse();
  expect(run("uninstall", "--purge", ...args)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Nothing was purged"),
  });
  expect(hasPrompt()).toBe(true);
});

test("text that only private state holds is still held when plankeep comes back", () => {
  const { run, hook, write, root } = used();
  run("install", "claude-code");
  // No start was seen, so what it writes is held with no mark.
  hook("PreToolUse", { tool_name: "Bash", tool_input: { command: "true" } });
  write({ "task_plan.md": PLAN.replace("Handle quotes", MARKER) });
  hook("Stop");
  expect(snapshot(root)["task_plan.md"]).not.toContain("held");
  expect(run("uninstall", "--purge").stdout).toMatch(/create .*\.plan-sealed/);
  const recited = hook("SessionStart", { source: "startup", session_id: "two" });
  expect(recited).toContain("Held");
  expect(recited).not.toContain(MARKER);
});

test("private state behind the user's own link is erased", () => {
  const { run, converse, home, base } = used();
  for (const folder of [join(base, "volume"), join(home, ".local/state")])
    mkdirSync(folder, { recursive: true });
  symlinkSync(join(base, "volume"), join(home, STATE), "junction");
  converse();
  expect(readdirSync(join(base, "volume"))).toContain("words");
  run("uninstall", "--purge");
  expect(readdirSync(join(base, "volume"))).toEqual([]);
});

test("Codex's trust in our hooks goes, and that in the user's moves with them", () => {
  const { run, read, home } = machineWith({ ".codex/config.toml": "# mine\n" });
  run("install", "codex");
  const trust = (position, hash) =>
    `\n[hooks.state.${JSON.stringify(`${join(home, ".codex", "hooks.json")}:${position}`)}]\ntrusted_hash = "${hash}"\n`;
  const { hooks } = JSON.parse(read(".codex/hooks.json"));
  hooks.Stop.push({ hooks: [{ type: "command", command: "say done" }] });
  writeFiles(home, {
    ".codex/hooks.json": JSON.stringify({ hooks }),
    ".codex/config.toml":
      read(".codex/config.toml") +
      trust("stop:0:0", "ours") +
      trust("stop:1:0", "theirs") +
      trust("session_start:0:0", "ours"),
  });
  run("uninstall");
  expect(read(".codex/config.toml")).toBe(`# mine\n${trust("stop:0:0", "theirs")}`);
});

test("the user's Codex hook also stays trusted when a change of entry drops a hook of ours before it", () => {
  const { run, read, home } = machineWith();
  run("install", "codex");
  const { hooks } = JSON.parse(read(".codex/hooks.json"));
  const key = (group) => `${join(home, ".codex", "hooks.json")}:session_start:${group}:0`;
  const group = hooks.SessionStart.push({ hooks: [{ type: "command", command: "say hello" }] }) - 1;
  writeFiles(home, {
    ".codex/hooks.json": JSON.stringify({ hooks }),
    ".codex/config.toml": `${read(".codex/config.toml")}[hooks.state.${JSON.stringify(key(group))}]\ntrusted_hash = "theirs"\n`,
  });
  run("install", "codex", "--entry", "command");
  expect(parseToml(read(".codex/config.toml"))).toEqual({
    hooks: { state: { [key(1)]: { trusted_hash: "theirs" } } },
  });
});

describe("private state that lodges with Claude Code's plugin", () => {
  function lodged() {
    const machine = used();
    const data = join(machine.home, "data");
    machine.converse({ flags: ["--plugin"], env: { CLAUDE_PLUGIN_DATA: data } });
    expect(machine.hasPrompt()).toBe(true);
    return { ...machine, removePlugin: () => rmSync(data, { recursive: true }) };
  }

  test("goes with it, and the link that is left is in nobody's way", () => {
    const { removePlugin, home, converse, hasPrompt } = lodged();
    removePlugin();
    expect(existsSync(join(home, STATE))).toBe(false);
    converse();
    expect(lstatSync(join(home, STATE)).isDirectory()).toBe(true);
    expect(hasPrompt()).toBe(true);
  });

  test.each([
    ["an install", ({ run }) => run("install", "cursor")],
    [
      "another host's plugin",
      ({ hook, home }) =>
        hook(
          "SessionStart",
          { session_id: "two" },
          { host: "codex", flags: ["--plugin"], env: { CLAUDE_PLUGIN_DATA: home } },
        ),
    ],
  ])("outlasts it once %s has come", (_, come) => {
    const machine = lodged();
    come(machine);
    machine.removePlugin();
    expect(machine.hasPrompt()).toBe(true);
  });
});
