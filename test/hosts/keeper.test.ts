import { expect, test } from "vitest";
import { keeper } from "../../src/index.ts";
import { GOAL, MARKED_PLAN, MARKER, PLAN } from "../sample.ts";
import { scratch } from "../scratch.ts";

const shell = (command) => ({ kind: "before-tool", call: { tool: "sh", kind: "shell", command } });
const WEB = { kind: "before-tool", call: { tool: "fetch", kind: "other" } };

function begin(files = { "task_plan.md": PLAN }) {
  const project = scratch(files);
  const env = { ...project.machine.env, HOME: project.machine.home };
  return { project, open: (more) => keeper({ cwd: project.root, env, ...more }) };
}

test("recites at the first prompt, and briefs after compaction and in a subagent", async () => {
  const memory = begin().open();
  expect((await memory.handle({ kind: "prompt", words: "Leave the API alone." })).context).toContain(GOAL);
  expect((await memory.handle(shell("npm test"))).context).toBeUndefined();
  await memory.handle({ kind: "result", command: "npm test", failed: true });
  expect((await memory.handle({ kind: "compacting" })).context).toContain("Keep in the summary");
  const { context } = await memory.handle({ kind: "compacted" });
  for (const fact of [GOAL, "Leave the API alone.", "Still failing: npm test"])
    expect(context).toContain(fact);
  expect((await memory.handle({ kind: "subagent", agent: "helper" })).context).toContain(GOAL);
});

test.each([
  ["a fresh conversation", true, async (open) => open()],
  ["one that is resumed clean", true, (open) => resumedAfter(open, shell("ls"))],
  ["one that is resumed after the web", false, (open) => resumedAfter(open, WEB)],
  ["one that it never saw", false, async (open) => open({ resume: "unknown" })],
])("what %s writes is repeated: %s", async (_, isRepeated, make) => {
  const { project, open } = begin();
  const memory = await make(open);
  await memory.handle({ kind: "prompt" });
  project.write({ "task_plan.md": MARKED_PLAN });
  const { context } = await memory.handle({ kind: "compacted" });
  expect(context).toContain(GOAL);
  expect(context.includes(MARKER)).toBe(isRepeated);
});

async function resumedAfter(open, event) {
  const first = open();
  await Promise.all([{ kind: "prompt" }, event, { kind: "stop" }].map(first.handle));
  return open({ resume: first.conversation });
}

test("the gate sends the agent back, but not a subagent or an interrupted turn", async () => {
  const { project, open } = begin({ "task_plan.md": PLAN, ".mode": "gate" });
  const memory = open();
  await memory.handle({ kind: "prompt" });
  await memory.handle(shell("plankeep done 2.1"));
  project.run(["done", "2.1"]);
  expect((await memory.handle({ kind: "stop", agent: "helper" })).keepGoing).toBeUndefined();
  expect((await memory.handle({ kind: "stop" })).keepGoing).toContain("2.2 Handle dates");
  project.run(["done", "2.2"]);
  expect((await memory.handle({ kind: "stop", finished: false })).keepGoing).toBeUndefined();
});

test.each([
  [undefined, "undefined is no kind of event."],
  [{ kind: "approve", code: "abc" }, '"approve" is no kind of event.'],
  [{ kind: "before-tool", call: { tool: "fetch", kind: "web" } }, '"web" is no kind of call.'],
])("%j is refused, and the keeper goes on", async (event, message) => {
  const memory = begin().open();
  await expect(memory.handle(event)).rejects.toMatchObject({ code: "usage", message });
  expect((await memory.handle({ kind: "prompt" })).context).toContain(GOAL);
});
