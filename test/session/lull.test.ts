import { expect, test } from "vitest";
import { onlyLooks } from "../../src/calls/looking.ts";
import { readHistory } from "../../src/trust/exposure.ts";
import { GOAL, PLAN } from "../sample.ts";
import { scratch, writeFiles } from "../scratch.ts";
import { conversationIn, heardOver } from "./conversation.ts";

async function inLull(files = {}) {
  const project = scratch({ "task_plan.md": PLAN, ...files });
  const agent = await conversationIn(project, { isResident: true, listeningSince: 0 }).begin();
  await agent.shell();
  const isExposed = () => readHistory(project.machine, agent.id).exposure !== undefined;
  return { project, agent, isExposed };
}

const HELD_FINDINGS = { "findings.md": "# Findings <!-- held -->\n\n- From a page\n" };

test("a call that only looks is judged after the reply, and before the next event", async () => {
  const { agent, isExposed } = await inLull(HELD_FINDINGS);
  await agent.read("findings.md");
  expect(isExposed()).toBe(false);
  await agent.edit("notes.ts", "");
  expect(isExposed()).toBe(true);
});

test.each(["cat findings.md > copy.txt", "cat findings.md; vitest run", "curl https://example.test"])(
  "%s is judged before the reply",
  async (command) => {
    const { agent, isExposed } = await inLull(HELD_FINDINGS);
    await agent.shell(command);
    expect(isExposed()).toBe(true);
  },
);

test("a server that dies with a call unjudged leaves the conversation exposed", async () => {
  const { project, agent, isExposed } = await inLull(HELD_FINDINGS);
  await agent.read("findings.md");
  await conversationIn(project, { conversation: agent.id, listeningSince: Date.now() + 1 }).shell();
  expect(isExposed()).toBe(true);
});

test("the digest comes on time", async () => {
  const { agent } = await inLull();
  expect(Object.keys(await heardOver(agent, 25))).toEqual(["9", "19"]);
});

test("someone else's edit is told at the very next call", async () => {
  const { project, agent } = await inLull();
  await agent.doChores();
  writeFiles(project.root, { "task_plan.md": PLAN.replace(GOAL, "Ship the exporter") });
  expect((await agent.shell()).context).toContain("Ship the exporter");
});

test("news that turns up after the reply is told at the next call", async () => {
  const project = scratch({});
  const agent = await conversationIn(project, { isResident: true }).begin();
  await agent.shell();
  await agent.doChores();
  writeFiles(project.root, { "task_plan.md": PLAN });
  expect(await heardOver(agent, 3)).toEqual({ 2: expect.stringContaining(GOAL) });
});

test.each([
  [true, "git diff --stat 2>/dev/null | head -n 5"],
  [true, "sed -n '1,80p' src/a.ts"],
  [true, `cd src && grep -rn "a > b" . 2>/dev/null`],
  [false, "sed -n '1,80p' -i src/a.ts"],
  [false, "sed -n 'w task_plan.md' page.txt"],
  [false, "git diff --output=task_plan.md"],
  [false, "git checkout ."],
  [false, "git -c core.pager=./save log"],
  [false, "rg --pre ./convert x"],
  [false, 'cat page.txt > "$OUT"'],
  [false, "echo $(touch a)"],
  [false, "ls | xargs rm"],
  [false, "cat < /dev/tcp/localhost/80"],
  [false, "plankeep status"],
])("only looks: %s, for %s", (expected, command) => {
  expect(onlyLooks({ tool: "Bash", kind: "shell", command })).toBe(expected);
});
