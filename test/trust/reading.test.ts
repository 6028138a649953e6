import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readHistory } from "../../src/trust/exposure.ts";
import { MARKED_PLAN, MARKER, PLAN } from "../sample.ts";
import { scratch } from "../scratch.ts";
import { conversationIn, gitIn } from "../session/conversation.ts";

/** An exposed conversation makes these calls, which leave these files. */
async function after(calls, files, given = { "task_plan.md": PLAN }) {
  const project = scratch(given);
  const agent = await conversationIn(project).begin();
  await agent.web();
  await calls(agent, project);
  project.write(files);
  await agent.stop();
  return project;
}

const held = () =>
  after(() => {}, {
    "task_plan.md": MARKED_PLAN,
    "findings.md": `- ${MARKER}\n`,
    "progress.md": `- ${MARKER}\n`,
  });

async function exposes(project, command, source) {
  const agent = await conversationIn(project, source).begin();
  await agent.shell(command);
  return readHistory(project.machine, agent.id).exposure !== undefined;
}

test.each([
  ["cat findings.md", true],
  ["cd src && head ../task_plan.md", true],
  ["cat *.md", true],
  ['cat "$PWD/progress.md"', true],
  ["git show HEAD:findings.md", true],
  ["wc -l < findings.md", true],
  ["cat alias.txt", true],
  ["cp findings.md copy.txt", true],
  ["plankeep resume", true],
  ["cat {findings,notes}.md", true],
  ["find . -name findings.md | xargs cat", true],
  ["find . -name 'task_*' -exec head {} +", true],
  ["git diff", true],
  ["grep -r dates .", true],
  ["grep -r dates src", false],
  ["find . -name '*.md' | sort", false],
  ["rg -g '*.{ts,js}' dates; awk '{print $1}' a", false],
  ["plankeep status && plankeep search dates && plankeep log", false],
  ["ls *.md && git add findings.md && cat README.md src/*.ts", false],
])("with held text in the plan and its journals, %j exposes: %s", async (command, isExposing) => {
  const project = await held();
  symlinkSync("task_plan.md", join(project.root, "alias.txt"));
  expect(await exposes(project, command)).toBe(isExposing);
});

test.each([
  ["plankeep resume", false],
  ["git diff", false],
  ["plankeep use root && plankeep resume", true],
  ["PLAN_ID=root plankeep resume", true],
  ["cd ../other && plankeep resume", true],
])("on a plan with nothing held, beside others, %j exposes: %s", async (command, isExposing) => {
  const project = await held();
  project.write({ "../other/task_plan.md": PLAN, "../other/.plan-sealed": "" });
  project.run(["new", "Second plan", "--phase", "One: x"]);
  expect(await exposes(project, command)).toBe(isExposing);
});

test("resume exposes only if it prints held text, which an exposed conversation's ticks are not", async () => {
  expect(await exposes(await after((agent) => agent.plankeep("done", "2.1"), {}), "plankeep resume")).toBe(
    false,
  );
  expect(
    await exposes(
      await after((agent) => agent.plankeep("done", "2.1", "--note", MARKER), {}),
      "plankeep resume",
    ),
  ).toBe(true);
});

test("a mark in the findings carries to another machine", async () => {
  const project = await after((agent) => agent.plankeep("note", "finding", MARKER), {});
  const elsewhere = scratch({ "task_plan.md": PLAN, "findings.md": project.read("findings.md") });
  expect(await exposes(elsewhere, "cat findings.md")).toBe(true);
});

test.each([
  ["curl -o page.html https://example.test", "page.html", "cat page.html"],
  ["curl https://example.test > ../page.txt", "../page.txt", "plankeep new --from ../page.txt"],
  ["git clone https://example.test/lib.git", "lib/README.md", "head lib/*.md"],
  ["gh issue view 7 > issue.txt", "issue.txt", "grep -r fix ."],
])("what %j saved exposes its reader", async (command, file, read) => {
  const project = await after((agent) => agent.shell(command), { [file]: MARKER });
  expect([await exposes(project, read), await exposes(project, "cat task_plan.md")]).toEqual([true, false]);
});

test("prose that an exposed conversation created exposes until it is committed, and its code does not", async () => {
  const writes = (agent) => Promise.all([agent.edit("NOTES.md")]).then(() => agent.edit("a.ts"));
  const project = await after(writes, { "NOTES.md": MARKER, "a.ts": "" });
  expect([await exposes(project, "cat NOTES.md"), await exposes(project, "cat a.ts")]).toEqual([true, false]);
  gitIn(project)("init", "add .", "commit -m notes");
  expect(await exposes(project, "cat NOTES.md")).toBe(false);
});
