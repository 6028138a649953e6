import { expect, test } from "vitest";
import { MAX_NUDGES } from "../../src/session/step.ts";
import { FINISHED_PLAN, MARKED_PLAN, MARKER, PLAN } from "../sample.ts";
import { scratch } from "../scratch.ts";
import { conversationIn } from "./conversation.ts";

/** A conversation that has done some of a gated plan this turn. */
async function atWork(files = {}) {
  const project = scratch({ "task_plan.md": PLAN, ".mode": "gate\n", ...files });
  const agent = await conversationIn(project).begin();
  await agent.plankeep("done", "2.1");
  return { project, agent };
}

const nudge = async (agent, stop) => (await agent.stop(stop)).keepGoing;

test("the gate keeps going within a phase and between phases, and lets a finished plan stop", async () => {
  const { agent } = await atWork();
  expect(await nudge(agent)).toContain("2.2 Handle dates");
  await agent.plankeep("done", "2");
  expect(await nudge(agent)).toContain("3.1 Write the changelog");
  await agent.plankeep("done", "3");
  expect(await nudge(agent)).toBeUndefined();
});

test("the gate is off by default", async () => {
  expect(await nudge((await atWork({ ".mode": "" })).agent)).toBeUndefined();
});

test("the gate asks for a check that was never run", async () => {
  const { project, agent } = await atWork();
  project.write({ "task_plan.md": `${FINISHED_PLAN}- **Check:** \`npm test\`\n` });
  expect(await nudge(agent)).toContain("plankeep verify -- npm test");
});

test("the gate yields to a blocked task", async () => {
  const { agent } = await atWork();
  await agent.plankeep("block", "3.1", "Needs the user's sign-off");
  expect(await nudge(agent)).toBeUndefined();
});

test.each([
  ["an interrupt or a provider error", { finished: false }],
  ["work in the background", { background: true }],
])("the gate yields to %s", async (_, stop) => {
  expect(await nudge((await atWork()).agent, stop)).toBeUndefined();
});

test("the gate yields when its nudge brought no progress", async () => {
  const { agent } = await atWork();
  expect(await nudge(agent)).toBeDefined();
  await agent.shell();
  expect(await nudge(agent)).toBeUndefined();
});

test("the gate yields at its cap, however much the plan changes", async () => {
  const { project, agent } = await atWork();
  let nudges = 0;
  while (await nudge(agent)) project.write({ "task_plan.md": `${PLAN}\nRound ${++nudges}\n` });
  expect(nudges).toBe(MAX_NUDGES);
});

test("the gate leaves a bystander alone, and a later question too", async () => {
  const { project, agent } = await atWork();
  const bystander = await conversationIn(project).begin();
  await bystander.read("task_plan.md");
  await bystander.edit("unrelated.ts");
  expect(await nudge(bystander)).toBeUndefined();

  await agent.stop({ finished: false });
  await agent.prompt();
  await agent.read("a.ts");
  expect(await nudge(agent)).toBeUndefined();
});

test("the gate's reason goes through the seal", async () => {
  const { project, agent } = await atWork();
  await agent.web();
  project.write({ "task_plan.md": MARKED_PLAN });
  const reason = await nudge(agent);
  expect(reason).toContain("2.3 [held]");
  expect(reason).not.toContain(MARKER);
});
