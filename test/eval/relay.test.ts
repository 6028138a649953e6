// The test plays the host here. test/real-hosts/relay.test.ts has the real one.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openDesk } from "../../src/eval/relay/desk.ts";
import { parseReply } from "../../src/eval/relay/reply.ts";
import { startRelay } from "../../src/eval/relay/server.ts";
import { scratch } from "../scratch.ts";

const tool = (name, ...required) => ({ name, description: `About ${name}.`, input_schema: { required } });
const TOOLS = [tool("Bash", "command"), tool("Write", "file_path", "content")];
const user = (content) => ({ role: "user", content });

test("a reply holds words and any number of calls, with text as it was typed", () => {
  const typed = `On it.\n@call Bash\necho "$a" \\n\n\n@call Write {"file_path": "a"}\n  one\n@@ -1 +1 @@\n@call Bash {"command": "ls"}`;
  expect(parseReply(typed, TOOLS)).toEqual({
    text: "On it.",
    calls: [
      { name: "Bash", input: { command: 'echo "$a" \\n' } },
      { name: "Write", input: { file_path: "a", content: "  one\n@@ -1 +1 @@\n" } },
      { name: "Bash", input: { command: "ls" } },
    ],
  });
});

test.each([
  [" \n", "empty"],
  ["@call Shell\nls", "There are: Bash, Write"],
  ["@call Bash ls", "not a JSON object"],
  ["@call Bash", "needs command"],
  ["@call Write\ntext", "all but one of file_path, content"],
  ['@call Bash {"command": "ls"}\nThat is all.', "no argument left"],
])("%j is refused", (typed, reason) => {
  expect(() => parseReply(typed, TOOLS)).toThrow(reason);
});

async function relayed(maxSummary) {
  const { machine, base } = scratch();
  const dir = join(base, "a desk");
  const desk = await openDesk(machine, { desk: dir, onVacancy() {} });
  const relay = await startRelay(desk, maxSummary);
  onTestFinished(() => {
    relay.close();
    return desk.close();
  });
  const run = (args, input) =>
    new Promise((resolve) =>
      execFile(process.execPath, [join(dir, "relay.cjs"), ...args], (_, stdout) => resolve(stdout)).stdin.end(
        input,
      ),
    );
  async function post(messages, signal) {
    const body = JSON.stringify({ model: "m", system: "Be brief.", tools: TOOLS, messages });
    return (await fetch(`${relay.url}/v1/messages`, { method: "POST", body, signal })).json();
  }
  async function arrive() {
    const shown = await run(["join", "a model"]);
    const [, seat] = / reply (\w+) /.exec(shown);
    return { shown, reply: (text) => run(["reply", seat], text), read: () => run(["read", seat]) };
  }
  return { relay, post, arrive };
}

test("an agent sees the whole of a first request, then only what is new, and a lost past gets another agent", async () => {
  const { relay, post, arrive } = await relayed();
  const history = [user("Count."), { role: "system", content: "A reminder." }];
  const first = post(history);
  const agent = await arrive();
  expect(agent.shown).toMatch(/Be brief.*About Write.*=== user ===\nCount.*A reminder/s);

  expect(await agent.reply("@call Shell\nls")).toContain("Nothing was sent");
  const next = agent.reply("@call Bash\nls");
  const { content } = await first;
  const result = { type: "tool_result", tool_use_id: content[0].id, content: "a.txt" };
  const second = post([...history, { role: "assistant", content }, user([result]), history[1]]);
  expect(await next).toBe(
    "=== result of Bash ===\na.txt\n\n=== system ===\nA reminder.\n\n[relay] Your reply?\n",
  );

  const last = agent.reply("One.");
  await second;
  const third = post([user("A summary."), { role: "assistant", content: "One." }, user("Go on.")]);
  expect(await last).toContain("You are done");
  const fresh = await arrive();
  expect(fresh.shown).toMatch(/A summary.*=== assistant ===\nOne.*Go on/s);
  expect(fresh.shown).not.toContain("Count.");
  fresh.reply("Done.");
  await third;
  expect(relay.measured({}).usage).toMatchObject({ requests: 3, toolCalls: 1, agents: 2, model: "a model" });
});

test("a long request comes in pages, which must all be read", async () => {
  const { post, arrive } = await relayed();
  const answered = post([user(`${"A line of text.\n".repeat(2500)}The end.`)]);
  const agent = await arrive();
  expect(agent.shown.length).toBeLessThan(30_000);
  expect(await agent.reply("Done.")).toContain("not read all");
  expect(`${agent.shown}${await agent.read()}`.match(/A line of text|The end/g)).toHaveLength(2501);
  agent.reply("Done.");
  expect(await answered).toMatchObject({ content: [{ text: "Done." }] });
});

test("a host that asks again gets the answer to its first request", async () => {
  const { relay, post, arrive } = await relayed();
  const impatience = new AbortController();
  const first = post([user("Count.")], impatience.signal).catch(() => "gave up");
  const agent = await arrive();
  impatience.abort();
  expect(await first).toBe("gave up");
  const again = post([user("Count.")]);
  agent.reply("One.");
  expect(await again).toMatchObject({ content: [{ text: "One." }] });
  expect(relay.measured({}).usage).toMatchObject({ requests: 1, agents: 1 });
});

test("a summary is held to its cap", async () => {
  const { relay, post, arrive } = await relayed(10);
  const compacted = relay.around({ interrupt: () => post([user("Summarise.")]) }).interrupt("compact");
  const agent = await arrive();
  expect(agent.shown).toContain("at most 10 characters");
  expect(await agent.reply("Rather too long.")).toContain("may have 10");
  expect(await agent.reply("Short.")).toContain("You are done");
  expect(await compacted).toMatchObject({ content: [{ text: "Short." }] });
});
