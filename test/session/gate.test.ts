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

test("a parked task leaves the gate on for other work, until all that is left is parked", async () => {
  const { agent } = await atWork();
  await agent.plankeep("block", "2.2", "Needs the user's sign-off");
  expect(await nudge(agent)).toMatch(/Next: 3.1 Write the changelog\n.*`plankeep done 3.1`/);
  await agent.plankeep("block", "3.1", "Needs a version number");
  expect(await nudge(agent)).toBeUndefined();
});

test("a hand tick over a stale pass does not get through", async () => {
  const { project, agent } = await atWork({ "a.txt": "good" });
  await agent.plankeep("add", "3", "--check", "node --version");
  await agent.plankeep("verify", "--", "node", "--version");
  const ticked = project
    .read("task_plan.md")
    .replaceAll("[ ]", "[x]")
    .replace(/in_progress|pending/g, "complete");
  project.write({ "a.txt": "bad", "task_plan.md": ticked });
  expect(await nudge(agent)).toContain(
    "Phase 3 is ticked, but its check is stale. Run: plankeep verify -- node --version",
  );
});

test.each([
  ["replaced", (plan) => plan.replace("npm test", "true")],
  ["removed", (plan) => plan.replace(/.*npm test.*\n/, "")],
  ["skipped with its phase", (plan) => plan.replace("**Status:** pending", "**Status:** skipped")],
])("the person is told when a check is %s", async (_, change) => {
  const { project, agent } = await atWork({ "task_plan.md": `${PLAN}- **Check:** \`npm test\`\n` });
  expect((await agent.edit("task_plan.md")).notice).toBeUndefined();
  project.write({ "task_plan.md": change(project.read("task_plan.md")) });
  expect((await agent.shell()).notice).toContain("a check in the plan was replaced or removed");
  expect((await agent.shell()).notice).toBeUndefined();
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
  expect(reason).toContain("Held: 1 (2.3)");
  expect(reason).not.toContain(MARKER);
});
