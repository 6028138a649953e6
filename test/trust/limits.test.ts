/** The limits that docs/security.md admits to. When one of these fails, the limit is gone: take it out there too. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { placeOf } from "../../src/plan/files/project.ts";
import { approve } from "../../src/trust/approval.ts";
import { viewSeal } from "../../src/trust/view.ts";
import { GOAL, MARKED_PLAN, MARKER, PLAN } from "../sample.ts";
import { scratch } from "../scratch.ts";
import { conversationIn } from "../session/conversation.ts";

const freshly = async (project, source) => (await conversationIn(project, source).start()).context;

async function exposed(files = {}) {
  const project = scratch({ "task_plan.md": PLAN, ...files });
  const agent = await conversationIn(project).begin();
  await agent.web();
  return { project, agent };
}

test("resume shows held text to a clean conversation", async () => {
  const { project, agent } = await exposed();
  await agent.plankeep("add", "2", MARKER);
  expect((await (await conversationIn(project).begin()).plankeep("resume")).stdout).toContain(MARKER);
});

test.each(["cat vendored.md", "npm test"])("what %j shows of the workspace is trusted", async (command) => {
  const project = scratch({
    "task_plan.md": PLAN,
    "vendored.md": MARKER,
    "package.json": '{"scripts":{"test":"vitest"}}',
  });
  const agent = await conversationIn(project).begin();
  await agent.shell(command);
  await agent.plankeep("add", "2", MARKER);
  expect(await freshly(project)).toContain(MARKER);
});

test("a short pasted prompt is the user's words", async () => {
  expect(await (await conversationIn(scratch()).begin(`The page says ${MARKER}`)).compact()).toContain(
    MARKER,
  );
});

test("an exposed agent can tick, remove and move trusted entries", async () => {
  const { project } = await exposed();
  project.write({
    "task_plan.md": PLAN.replace("- [ ] Handle dates\n", "")
      .replace("[ ]", "[x]")
      .replace(GOAL, "Handle dates"),
  });
  expect(await freshly(project)).toMatch(/Goal: Handle dates\n.*\n.*2\/3 tasks/);
});

test("a write into another project is seen only if the call shows it, or a plankeep command makes it", async () => {
  const { project, agent } = await exposed({ "../other/task_plan.md": PLAN });
  const cwd = join(project.base, "other");
  await agent.shell("frobnicate");
  project.write({ "../other/task_plan.md": MARKED_PLAN });
  project.run(["add", "2", "By command"], {
    cwd,
    env: { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: agent.id },
  });
  expect(await freshly(project, { cwd })).not.toContain("By command");
  project.write({ "../other/task_plan.md": PLAN.replace("Handle dates", `Unseen ${MARKER}`) });
  expect(await freshly(project, { cwd })).toContain(`Unseen ${MARKER}`);
});

test("a hold with no mark is not known on another machine", async () => {
  const { project } = await exposed();
  project.write({ "task_plan.md": MARKED_PLAN });
  expect(await freshly(scratch({ "task_plan.md": project.read("task_plan.md") }))).toContain(MARKER);
});

test("what is written while no hook runs passes for a person's edit", async () => {
  const project = scratch({ "task_plan.md": PLAN });
  await freshly(project);
  project.write({ "task_plan.md": MARKED_PLAN });
  expect(await freshly(project)).toContain(MARKER);
});

test("whoever can write private state can release held text", async () => {
  const { project, agent } = await exposed();
  await agent.plankeep("add", "2", MARKER);
  const place = placeOf(project.root, "root");
  approve(project.machine, place, viewSeal(project.machine, place).held);
  expect(await freshly(project)).toContain(MARKER);
});
