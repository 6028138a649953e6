import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { describe, expect, onTestFinished, test } from "vitest";
import { BoundedMessage, MAX_PAYLOAD_BYTES } from "../../src/cli/entries/bounded.ts";
import { salvage } from "../../src/cli/entries/oversized.ts";
import { GOAL, PLAN } from "../sample.ts";
import { BIN, scratch } from "../scratch.ts";

const [UNDER, OVER] = [MAX_PAYLOAD_BYTES - 1000, MAX_PAYLOAD_BYTES + 3_000_000];

function endsOf(value, chunkBytes) {
  const [bytes, message] = [Buffer.from(JSON.stringify(value)), new BoundedMessage()];
  for (let at = 0; at < bytes.length; at += chunkBytes) message.add(bytes.subarray(at, at + chunkBytes));
  return message.read();
}

test.each([
  ["a text", "é".repeat(OVER / 2)],
  ["a text that looks like fields", '","session_id":"other"}'.repeat(OVER / 20)],
  ["a list of objects", Array(OVER / 16).fill({ id: 1, session_id: "other" })],
])("around %s past the limit, only two short ends are kept, and their fields are found", (_, bulk) => {
  const ends = endsOf(
    { hook_event_name: "PreToolUse", tool_input: { bulk, path: "a" }, session_id: "one" },
    50_001,
  );
  expect(ends.head.length + ends.tail.length).toBeLessThan(20_000);
  expect(salvage(ends)).toMatchObject({ hook_event_name: "PreToolUse", session_id: "one" });
});

/** Each gives a function that sends one payload, and resolves to the reply's text. */
const ENTRIES = {
  hook: (project) => (payload) =>
    project.run(["hook", "claude-code"], { input: JSON.stringify(payload) }).stdout,
  serve({ root, env }) {
    const child = spawn(process.execPath, [BIN, "serve", "claude-code"], { cwd: root, env });
    onTestFinished(() => child.stdin.end() && once(child, "exit"));
    const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    return async (payload) => {
      const params = { name: "hook", arguments: payload };
      child.stdin.write(`${JSON.stringify({ method: "tools/call", params, jsonrpc: "2.0", id: 1 })}\n`);
      return JSON.parse((await replies.next()).value).result.content[0].text;
    };
  },
};

describe.each(Object.keys(ENTRIES))("through `%s`", (entry) => {
  test.each([
    ["within the limit is local", UNDER, true],
    ["past the limit counts as outside", OVER, false],
  ])("a write %s", async (_, bytes, isRecited) => {
    const project = scratch({ "task_plan.md": PLAN });
    const send = ENTRIES[entry](project);
    // The conversation is named after the bulk, as some hosts do it.
    const event = (session_id, hook_event_name, own) =>
      send({ hook_event_name, ...own, cwd: project.root, session_id });
    const write = (file_path, content) =>
      event("one", "PreToolUse", { tool_name: "Write", tool_input: { file_path, content } });
    const edited = PLAN.replace("Handle dates", "MARKER7");

    await event("one", "SessionStart", { source: "startup" });
    await write("data.txt", "x".repeat(bytes));
    await write("task_plan.md", edited);
    project.write({ "task_plan.md": edited });
    await event("one", "Stop");

    const heard = await event("two", "SessionStart", { source: "startup" });
    expect(heard).toContain(GOAL);
    expect(heard.includes("MARKER7")).toBe(isRecited);
  });
});
