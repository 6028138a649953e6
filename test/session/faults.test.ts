import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { answerJson } from "../../src/hosts/answer.ts";
import { HOSTS } from "../../src/hosts/index.ts";
import { GOAL, MARKED_PLAN, MARKER, PLAN } from "../sample.ts";
import { BIN, scratch, writeFiles } from "../scratch.ts";
import { conversationIn, statusOf } from "./conversation.ts";

const planned = () => scratch({ "task_plan.md": PLAN });
const stateOf = ({ home }) => join(home, ".local/state/plankeep");
const isRoot = process.getuid?.() === 0;

function mountTmpfs(folder, size) {
  mkdirSync(folder, { recursive: true });
  const mounted =
    isRoot && spawnSync("mount", ["-t", "tmpfs", "-o", `size=${size}`, "tmpfs", folder]).status === 0;
  if (mounted) onTestFinished(() => void spawnSync("umount", [folder]));
  return mounted;
}

test("on a hook error nothing is recited, the conversation is exposed, and the user is told once", async () => {
  const project = planned();
  const agent = await conversationIn(project).begin();
  project.write({ "task_plan.md": PLAN + "x".repeat(5 * 1024 * 1024) });
  expect(await agent.shell()).toEqual({ notice: expect.stringContaining("plan-too-large") });
  expect(await agent.shell()).toEqual({});
  expect(project.run(["doctor"]).stdout).toContain("at most 4 MiB");
  project.write({ "task_plan.md": MARKED_PLAN });
  expect((await agent.shell()).context).toContain("Held: 1 (2.3)");
});

test("with no place for private state, the agent works on and the seal still holds", async () => {
  const project = planned();
  writeFiles(project.home, { ".local/state": "a file where a folder should be" });
  const agent = conversationIn(project, { beganAt: Date.now() + 20 });
  await new Promise((resolve) => setTimeout(resolve, 30));
  await agent.start();
  expect(await agent.prompt()).toEqual({ notice: expect.stringContaining("ENOTDIR") });
  expect(await agent.web()).toEqual({});
  project.write({ "task_plan.md": MARKED_PLAN });
  await agent.stop();
  expect(project.run(["done", "2.1"]).status).toBe(0);

  rmSync(join(project.home, ".local/state"));
  expect((await conversationIn(project).start()).context).not.toContain(MARKER);
});

test("a disk that fills up mid-turn does not break the seal", async ({ skip }) => {
  const project = planned();
  if (!mountTmpfs(stateOf(project), "256k")) skip();
  const agent = await conversationIn(project).begin();
  expect(() => writeFileSync(join(stateOf(project), "filler"), Buffer.alloc(1 << 20))).toThrow(/ENOSPC/);
  await agent.web();
  project.write({ "task_plan.md": MARKED_PLAN });
  expect(JSON.stringify([await agent.shell(), await agent.stop()])).not.toContain(MARKER);
  rmSync(join(stateOf(project), "filler"));
  expect((await conversationIn(project).start()).context).toMatch(
    new RegExp(`${GOAL}[\\s\\S]*Held: 1 \\(2.3\\)`),
  );
});

test("in a read-only project the plan is recited", async ({ skip }) => {
  const project = scratch();
  if (!mountTmpfs(project.root, "256k")) skip();
  project.write({ "task_plan.md": PLAN });
  expect(spawnSync("mount", ["-o", "remount,ro", project.root]).status).toBe(0);
  expect((await conversationIn(project).start()).context).toContain(GOAL);
});

test.each([
  "",
  "{",
  "null",
  '{"format":2}',
  '{"format":3,"keys":[]}',
  '{"format":2,"stamps":7,"edits":7,"plans":7,"turn":7,"keys":7,"words":7}',
])("private state that all reads %j releases no held text", async (garbage) => {
  const project = planned();
  const agent = await conversationIn(project).begin();
  await agent.web();
  project.write({ "task_plan.md": MARKED_PLAN });
  await agent.shell();
  for (const name of readdirSync(stateOf(project), { recursive: true })) {
    if (statSync(join(stateOf(project), name)).isFile()) writeFileSync(join(stateOf(project), name), garbage);
  }
  const replies = [await agent.shell(), await agent.stop(), await conversationIn(project).start()];
  expect(JSON.stringify(replies)).not.toContain(MARKER);
  expect(replies.at(-1).context).toContain("Phase 2 of 3");
});

test("losing all private state between a write and its check is caught by the writer's next event", async () => {
  const project = planned();
  const agent = await conversationIn(project, { beganAt: Date.now() }).begin();
  await agent.web();
  project.write({ "task_plan.md": MARKED_PLAN });
  rmSync(stateOf(project), { recursive: true });
  expect((await agent.shell()).context).not.toContain(MARKER);
});

test("a seal file that is a link writes nothing through it", async () => {
  const project = planned();
  symlinkSync(join(project.home, "victim"), join(project.root, ".plan-sealed"));
  expect((await conversationIn(project).start()).context).toContain(GOAL);
  expect(readdirSync(project.home)).not.toContain("victim");
});

test("a payload that is cut off lets the call run, and ends the clean state", () => {
  const project = planned();
  const send = (json) => project.run(["hook", "claude-code"], { input: json });
  const common = JSON.stringify({ session_id: "one", cwd: project.root }).slice(0, -1);
  send(`${common},"hook_event_name":"SessionStart","source":"startup"}`);
  const cut = send(
    `${common},"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls; cu`,
  );
  expect(cut).toMatchObject({ status: 0, stdout: expect.stringContaining("broken-payload") });
  project.write({ "task_plan.md": MARKED_PLAN });
  expect(statusOf(project).sealed).toBe(true);
});

test("no payload makes a hook throw, or block a call", async () => {
  const { machine, root } = planned();
  const events = [
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "Stop",
    "SessionEnd",
    "preToolUse",
    "postToolUse",
    "stop",
  ];
  const usually = (value) => fc.oneof({ weight: 3, arbitrary: value }, fc.jsonValue({ maxDepth: 2 }));
  const payload = fc.record({
    hook_event_name: fc.constantFrom(...events),
    session_id: usually(fc.constant("one")),
    cwd: fc.constantFrom(root, join(root, "gone"), join(root, "task_plan.md"), `${root}\0`),
    source: usually(fc.constantFrom("startup", "constructor")),
    transcript_path: fc.constantFrom(root, null, 7, "\0"),
    tool_name: usually(fc.constantFrom("Bash", "Read", "Write", "Shell", "execute_command")),
    tool_input: usually(
      fc.record({ command: usually(fc.string()), file_path: usually(fc.string({ unit: "binary" })) }),
    ),
  });
  const protocols = fc.constantFrom(...HOSTS.flatMap(({ protocol }) => protocol ?? []));
  const property = fc.asyncProperty(protocols, payload, fc.nat(600), async (protocol, fields, length) => {
    const { text } = await answerJson(protocol, machine, JSON.stringify(fields).slice(0, length));
    expect(JSON.stringify(JSON.parse(text || "{}"))).not.toMatch(/"(decision|permission\w*)"/);
  });
  await fc.assert(property, { seed: 7, numRuns: 500 });
});

test("the resident server can be killed at any moment", async () => {
  const delays = fc.sample(fc.double({ min: 0, max: 12, noNaN: true }), { seed: 7, numRuns: 5 });
  for (const delay of delays) {
    const project = planned();
    const common = { session_id: "one", cwd: project.root };
    const start = { ...common, hook_event_name: "SessionStart", source: "startup" };
    const tool = (tool_name) => ({ ...common, hook_event_name: "PreToolUse", tool_name });
    project.run(["hook", "claude-code"], { input: JSON.stringify(start) });

    const first = await residentServer(project);
    await first.call({ ...common, hook_event_name: "UserPromptSubmit" });
    first.call(tool("WebFetch"));
    await new Promise((resolve) => setTimeout(resolve, delay));
    await first.kill();

    const second = await residentServer(project);
    await second.call(tool("Edit"));
    project.write({ "task_plan.md": MARKED_PLAN });
    const heard = await second.call({ ...start, source: "compact" });
    await second.kill();
    expect(heard).toContain(GOAL);
    expect(heard).not.toContain(MARKER);
  }
});

async function residentServer({ root, env }) {
  const child = spawn(process.execPath, [BIN, "serve", "claude-code"], { cwd: root, env });
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let id = 0;
  async function request(method, params) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`);
    return (await replies.next()).value;
  }
  await request("initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "test", version: "1" },
  });
  return {
    call: (payload) => request("tools/call", { name: "hook", arguments: payload }),
    kill: () => Promise.all([once(child, "exit"), child.kill("SIGKILL")]),
  };
}
