import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { failSafeHook } from "../../src/hosts/launch.ts";
import { applyChange } from "../../src/install/change.ts";
import { copyChanges } from "../../src/install/copy.ts";
import { launcherPath } from "../../src/machine.ts";
import { GOAL } from "../sample.ts";
import { BIN, writeFiles } from "../scratch.ts";
import { COPY, isWindows, machineWith } from "./machine.ts";

const START = { hook_event_name: "SessionStart", source: "startup", session_id: "one" };
const WRITE = {
  hook_event_name: "PreToolUse",
  session_id: "one",
  tool_input: { id: 7, content: "x".repeat(400_000) },
};

/** An install by a Node that a version manager has since removed. */
function afterRemoval() {
  const project = machineWith();
  const versions = join(project.home, ".nvm/versions/node");
  const node = join(versions, "v20.15.0/bin/node");
  copyChanges(project.machine, dirname(BIN), { node, runtime: node }).forEach(applyChange);
  const launch = (args, input, command = launcherPath(project.machine)) =>
    spawnSync(command, args, { cwd: project.root, env: project.env, input, encoding: "utf8" });
  function provide(path) {
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(process.execPath, path);
  }
  return { ...project, versions, launch, provide };
}

describe.skipIf(isWindows)("with the Node that installed it gone", () => {
  test("hooks use the one on PATH", () => {
    const { launch, provide, env } = afterRemoval();
    provide(join(env.PATH, "node"));
    expect(launch(["hook", "claude-code"], JSON.stringify(START)).stdout).toContain(GOAL);
  });

  test("hooks pass over one that is too old, and find another of the manager's", () => {
    const { launch, provide, env, versions } = afterRemoval();
    writeFiles(env.PATH, { node: "#!/bin/sh\necho v20.9.0\n" });
    chmodSync(join(env.PATH, "node"), 0o755);
    provide(join(versions, "v22.1.0/bin/node"));
    expect(launch(["hook", "claude-code"], JSON.stringify(START)).stdout).toContain(GOAL);
    expect(launch(["recite"]).stdout).toContain(GOAL);
  });

  test("and no other, a hook speaks only at the start, and reads all that it is sent", () => {
    const { launch } = afterRemoval();
    const start = launch(["hook", "claude-code"], JSON.stringify(START));
    expect(JSON.parse(start.stdout).systemMessage).toMatch(/no Node.*plankeep install/);
    const call = launch(["hook", "claude-code"], JSON.stringify(WRITE));
    expect(call).toMatchObject({ status: 0, stdout: "{}\n", stderr: "" });
    expect(call.error).toBeUndefined();
    expect(launch(["status"])).toMatchObject({ status: 127, stderr: expect.stringContaining("no Node") });
  });

  test("and no other, the server still answers each request, wherever its id stands", () => {
    const messages = [
      { jsonrpc: "2.0", id: 0, method: "initialize", params: {} },
      { jsonrpc: "2.0", method: "notifications/initialized" },
      { jsonrpc: "2.0", id: "a", method: "tools/call", params: { arguments: START } },
      { jsonrpc: "2.0", id: 2, method: "tools/call", params: { arguments: WRITE } },
      { method: "tools/call", params: { arguments: WRITE }, jsonrpc: "2.0", id: 3 },
    ];
    const { stdout } = afterRemoval().launch(
      ["serve", "codex"],
      messages.map((each) => `${JSON.stringify(each)}\n`).join(""),
    );
    const replies = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(replies.map(({ id }) => id)).toEqual([0, "a", 2, 3]);
    const [start, ...calls] = replies.slice(1).map(({ result }) => result.content[0].text);
    expect(JSON.parse(start).systemMessage).toContain("no Node");
    expect(calls).toEqual(["", ""]);
  });
});

test.skipIf(isWindows)("install mends a launcher that is no longer executable", () => {
  const { run, machine } = machineWith();
  run("install", "cursor");
  chmodSync(launcherPath(machine), 0o644);
  expect(run("doctor", "cursor").status).toBe(1);
  run("install", "cursor");
  expect(run("doctor", "cursor").status).toBe(0);
});

test("a fail-safe hook recites, and exits 0 with a broken program or none", () => {
  const { run, machine, root, home, env } = machineWith();
  run("install", "cursor");
  const { command, args } = failSafeHook({ machine }, "claude-code", "SessionStart");
  const input = JSON.stringify({ ...START, hook_event_name: undefined });
  const fire = () => spawnSync(command, args, { cwd: root, env, input, encoding: "utf8" });
  expect(fire().stdout).toContain(GOAL);
  writeFiles(home, { [`${COPY}/dist/hook.cjs`]: "(" });
  expect(fire().status).toBe(0);
  rmSync(join(home, COPY), { recursive: true });
  expect(fire().status).toBe(0);
});
