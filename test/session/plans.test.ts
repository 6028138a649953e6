import { expect, test } from "vitest";
import { FINISHED_PLAN, GOAL, PLAN } from "../sample.ts";
import { scratch } from "../scratch.ts";
import { conversationIn, statusOf } from "./conversation.ts";

const about = (goal) => PLAN.replace(GOAL, goal);
const TWO_PLANS = {
  ".planning/a/task_plan.md": about("Goal A"),
  ".planning/b/task_plan.md": about("Goal B"),
};
const heard = async (agent) => (await agent.start("compact")).context;

test("two conversations that each make a plan each keep their own", async () => {
  const project = scratch();
  const [first, second] = [await conversationIn(project).begin(), await conversationIn(project).begin()];
  await first.plankeep("new", "Goal *A* & co", "--phase", "One: x; y");
  await second.shell();
  await second.plankeep("new", "Goal B", "--phase", "Two: x; y");

  // Neither has had a hook since its `new`.
  expect((await first.plankeep("done", "1.1")).status).toBe(0);
  expect((await second.plankeep("done", "1.2")).status).toBe(0);
  expect(await heard(first)).toMatch(/--plan root[\s\S]*Goal \*A\* & co[\s\S]*Open: 1\.2/);
  expect(await heard(second)).toMatch(/--plan \d{4}-[\s\S]*Goal B[\s\S]*Open: 1\.1/);
});

test("a conversation stays when another plan is selected elsewhere, and moves when it selects one", async () => {
  const project = scratch({ ...TWO_PLANS, ".planning/.active_plan": "a" });
  const agent = await conversationIn(project).begin();
  project.run(["use", "b"]);
  expect(await heard(agent)).toContain("Goal A");
  await agent.plankeep("use", "b");
  expect(await heard(agent)).toContain("Goal B");
});

test("a `new` that never ran does not hand the conversation someone else's plan", async () => {
  const project = scratch({ "task_plan.md": PLAN });
  const agent = await conversationIn(project).begin();
  await agent.shell("plankeep new 'Refused by the user'");
  project.run(["new", "Another's plan"]);
  expect(await heard(agent)).toContain(GOAL);
});

test("a conversation takes up the plan whose file it writes", async () => {
  const project = scratch({ "task_plan.md": PLAN });
  const agent = await conversationIn(project).begin();
  await agent.edit(".planning/mine/task_plan.md");
  project.write({ ".planning/mine/task_plan.md": about("Written by hand") });
  expect((await agent.shell()).context).toContain("Written by hand");
});

test("the plan survives /clear although another has been selected", async () => {
  const project = scratch({ ...TWO_PLANS, ".planning/.active_plan": "a" });
  const before = await conversationIn(project).begin();
  project.run(["use", "b"]);
  await before.send({ kind: "end", cleared: true });
  expect((await conversationIn(project).start("clear")).context).toContain("Goal A");
  expect((await conversationIn(project).start()).context).toContain("Goal B");
});

test("after a /clear that names no conversation, the failing command follows its own plan", async () => {
  const project = scratch(TWO_PLANS);
  for (const id of ["b", "a"]) {
    const worker = await conversationIn(project).begin();
    await worker.plankeep("use", id);
    await worker.fail(`npm test -- ${id}`);
    await worker.stop();
  }
  await (await conversationIn(project).begin()).fail("npm run bystander");
  const heir = conversationIn(project);
  expect((await heir.start("clear")).context).toContain("Still failing: npm test -- a");
  await heir.shell("npm test -- a");
  expect((await conversationIn(project).start("clear")).context).not.toContain("failing");
  project.run(["use", "b"]);
  expect((await conversationIn(project).start("clear")).context).toContain("Still failing: npm test -- b");
});

test("between two unfinished plans nothing guesses", async () => {
  const project = scratch(TWO_PLANS);
  const agent = conversationIn(project);
  expect((await agent.start()).context).toMatch(/^plankeep: this project has 2 unfinished plans/);
  expect((await agent.prompt()).context).toBeUndefined();
  expect(await agent.plankeep("done", "2.1")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--plan"),
  });
});

test("a shell that cannot tell its conversation does not write by .active_plan", () => {
  const project = scratch({ ...TWO_PLANS, ".planning/.active_plan": "a" });
  expect(project.run(["done", "2.1"], { env: { CURSOR_AGENT: "1" } }).status).toBe(1);
  expect(statusOf(project, "--plan", "a").phases[1].tasks[0].status).toBe("pending");
});

test("PLAN_ID wins, and an unknown one recites no other plan", async () => {
  const project = scratch({ ...TWO_PLANS, ".planning/.active_plan": "a" });
  expect((await conversationIn(project, { env: { PLAN_ID: "b" } }).start()).context).toContain("Goal B");
  expect(await conversationIn(project, { env: { PLAN_ID: "c" } }).start()).toEqual({
    notice: expect.stringContaining("unknown-plan"),
  });
});

test("a conversation whose plan is finished does not drift onto another's", async () => {
  const project = scratch(TWO_PLANS);
  const [first, second] = [await conversationIn(project).begin(), await conversationIn(project).begin()];
  await first.plankeep("use", "a");
  await first.shell();
  await second.plankeep("use", "b");
  await second.shell();
  project.write({ ".planning/a/task_plan.md": FINISHED_PLAN });
  expect(await heard(first)).toBeUndefined();
  project.run(["new", "Fresh from the user", "--phase", "One: x"]);
  expect(await heard(first)).toContain("Fresh from the user");
});

test("a conversation whose plan is archived neither hears nor writes another's", async () => {
  const project = scratch(TWO_PLANS);
  const [first, second] = [await conversationIn(project).begin(), await conversationIn(project).begin()];
  for (const [agent, id] of [
    [first, "a"],
    [second, "b"],
  ]) {
    await agent.plankeep("use", id);
    await agent.shell();
  }
  project.run(["archive", "a"]);
  expect(await heard(first)).toBeUndefined();
  expect(await first.plankeep("done", "2")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("archived"),
  });
  await first.plankeep("use", "b");
  expect(await heard(first)).toContain("Goal B");
});

test.each([
  ["plankeep use --plan b", ["use", "--plan", "b"]],
  ["plankeep use --json b", ["use", "--json", "b"]],
  ['plankeep new "Goal $LETTER"', ["new", "Goal B"]],
])("%j moves the conversation", async (command, args) => {
  const project = scratch({ ...TWO_PLANS, ".planning/.active_plan": "a" });
  await new Promise((resolve) => setTimeout(resolve, 60));
  const agent = await conversationIn(project).begin();
  await agent.shell(command);
  project.run(args);
  expect(await heard(agent)).toContain("Goal B");
});
