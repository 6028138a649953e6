import { readFileSync, renameSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GOAL, MARKED_PLAN, MARKER, PLAN } from "../sample.ts";
import { scratch } from "../scratch.ts";
import { conversationIn, gitIn, stateFiles, statusOf } from "../session/conversation.ts";

const HOUR = 3_600_000;
const HELD_LINE = `- [ ] ${MARKER} <!-- held -->\n`;
const freshly = async (project, source) => (await conversationIn(project, source).start()).context;
const change = (project, from, to, file = "task_plan.md") =>
  project.write({ [file]: project.read(file).replace(from, to) });

/** An exposed conversation in the middle of a turn. */
async function exposed(project = scratch({ "task_plan.md": PLAN }), words = undefined) {
  const agent = await conversationIn(project).begin(words);
  await agent.web();
  return { project, agent };
}

/** It has added task 2.3, and stopped. */
async function holding(given) {
  const { project, agent } = await exposed(given);
  project.write({ "task_plan.md": MARKED_PLAN });
  await agent.stop();
  return { project, agent };
}

function repository() {
  const project = scratch({ "task_plan.md": PLAN });
  const git = gitIn(project);
  git(
    "init -b main",
    "add .",
    "commit -m plan",
    "init --bare -b main ../remote",
    "remote add origin ../remote",
    "push -u origin main",
  );
  return { project, git };
}

test("a script, an install and a push leave a conversation clean", async () => {
  const project = scratch({ "seed.js": "console.log(1)" });
  const agent = await conversationIn(project).begin();
  await agent.shell("node seed.js && npm install && git push");
  await agent.plankeep("new", GOAL, "--phase", "Parse: quotes");
  expect(await freshly(project)).toMatch(new RegExp(`${GOAL}[\\s\\S]*1.1 quotes`));
  expect(statusOf(project)).toMatchObject({ sealed: false, held: 0 });
});

test("held entries are marked, and one line stands for them all", async () => {
  const { project, agent } = await holding();
  await agent.prompt();
  await agent.plankeep("block", "3.1", MARKER);
  expect(project.read("task_plan.md")).toContain(HELD_LINE);
  expect((await freshly(project)).split("\n").slice(3)).toEqual([
    "Open: 2.1 Handle quotes; 2.2 Handle dates",
    "Blocked: 3.1 Write the changelog",
    "Done: 1/3 phases; 1/5 tasks",
    "Held: 2 (2.3, 3.1). `plankeep resume` shows them, to continue this plan.",
  ]);
  expect(project.run(["status"]).stdout).toContain(
    "2 entries are held: an agent may have written them after a WebFetch call.",
  );
});

test("commands print held text to an exposed conversation, and not to a clean one", async () => {
  const { project, agent } = await holding();
  expect((await agent.plankeep("status")).stdout).toContain(MARKER);
  const clean = await conversationIn(project).begin();
  for (const args of [
    ["status", "--all"],
    ["status", "--json"],
    ["done", "2.3"],
    ["reopen", "2.3"],
    ["log"],
    ["search", "mark"],
  ]) {
    const { status, stdout } = await clean.plankeep(...args);
    expect({ args, status, stdout }).toEqual({
      args,
      status: 0,
      stdout: expect.not.stringContaining(MARKER),
    });
  }
});

test("a person's edit and a clean conversation's entries are recited beside held ones", async () => {
  const { project, agent } = await holding();
  change(project, "Handle dates", "Typed by a person");
  await agent.prompt();
  const clean = await conversationIn(project).begin();
  await clean.plankeep("add", "2", "Added while clean");
  await clean.edit("task_plan.md", "- [ ] Edited while\n  clean");
  change(project, "Handle quotes", "Edited while\n  clean");
  expect(await freshly(project)).toMatch(
    /2.1 Edited while clean; 2.2 Typed by a person; 2.4 Added while clean\n.*\nHeld: 1 /,
  );
});

test("a plan that is written in the same batch as the first outside call is trusted", async () => {
  const project = scratch({ "task_plan.md": PLAN });
  const agent = await conversationIn(project).begin();
  await agent.shell("plankeep new 'Second plan' --phase 'One: read; write'");
  await agent.web();
  project.run(["new", "Second plan", "--phase", "One: read; write"]);
  expect(await agent.compact()).toMatch(
    /^Plan on file: \.planning\/[\d-]+second-plan\/task_plan.md.*\nGoal: Second plan/,
  );
  expect(statusOf(project).held).toBe(0);
});

test("a conversation in a host that an agent started vouches for nothing", async () => {
  const { project } = await exposed();
  const nested = await conversationIn(project, { isNested: true }).begin();
  await nested.plankeep("add", "2", MARKER);
  expect(statusOf(project).heldIds).toEqual(["2.3"]);
});

test.each([
  ["Never delete the cache", true],
  ["keep the tests green.", true],
  ["不要修改公共接口", true],
  ["delete the cache", false],
  ["Keep the tests green and push", false],
])("after a web read, %j counts as the user's own words: %s", async (text, isTrusted) => {
  const { project, agent } = await exposed(
    undefined,
    "Fix it. Never delete the cache!\n- Keep the tests green\n请修复。不要修改公共接口。",
  );
  await agent.plankeep("add", "2", text);
  expect((await freshly(project)).includes(text)).toBe(isTrusted);
});

test("another tool's plan is marked where it lies, and its notes in our side file", async () => {
  const file = "specs/001-maps/tasks.md";
  const { project, agent } = await exposed(
    scratch({ [file]: "# Tasks: Maps\n\n## Phase 1: Setup\n- [ ] T001 Draw\n- [ ] T002 Zoom\n" }),
  );
  await agent.edit(file);
  change(project, "Zoom", MARKER, file);
  await agent.plankeep("note", "decision", MARKER);
  expect(await agent.compact()).toMatch(/Open: T001 Draw\n.*\nHeld: 2 \(T002, D1\)/);
  expect(project.read(file)).toContain(`T002 ${MARKER} <!-- held -->`);
});

test("a held goal gives way to the last trusted one", async () => {
  const { project } = await exposed();
  change(project, GOAL, MARKER);
  expect(await freshly(project)).toContain(`Goal, as last trusted: ${GOAL}\n`);
});

test("a plan that is made after a web read gives no text, no slug and no path", async () => {
  const { project, agent } = await exposed();
  await agent.plankeep("new", MARKER, "--phase", `${MARKER}: ${MARKER}`);
  const { context } = await agent.shell();
  expect(context).not.toMatch(new RegExp(`${MARKER}|task_plan`, "i"));
  expect(statusOf(project, "--plan", /--plan (@\d+)/.exec(context)[1])).toMatchObject({
    goal: MARKER,
    sealed: true,
  });
});

test("a hook does not mark a file that its own call is about to edit, and the next one does", async () => {
  const { project, agent } = await exposed();
  project.write({ "task_plan.md": MARKED_PLAN });
  await agent.edit("task_plan.md");
  expect(project.read("task_plan.md")).toBe(MARKED_PLAN);
  await agent.shell();
  expect(project.read("task_plan.md")).toContain(HELD_LINE);
});

test("deleting a mark releases nothing, and a marked line stays held whoever edits it", async () => {
  const { project } = await holding();
  project.write({ "task_plan.md": MARKED_PLAN });
  expect(await freshly(project)).not.toContain(MARKER);
  change(project, HELD_LINE, HELD_LINE.replace(MARKER, `${MARKER} reworded`));
  expect(await freshly(project)).toContain("Held: 1 (2.3)");
});

test("a copy of held text is held while its original stands in an unfinished plan, and no longer", async () => {
  for (const isArchived of [false, true]) {
    const { project } = await holding();
    if (isArchived) project.run(["archive"]);
    project.write({ ".planning/copy/task_plan.md": MARKED_PLAN });
    expect((await freshly(project, { env: { PLAN_ID: "copy" } })).includes(MARKER)).toBe(isArchived);
  }
});

test("labels stay through a formatter, a renamed folder and the archive", async () => {
  const project = scratch({
    ".planning/a/task_plan.md": PLAN.replace("Handle dates", "Handle *all* dates_and times"),
  });
  const { agent } = await exposed(project);
  await agent.plankeep("add", "2", MARKER);
  change(project, "*all* dates_and times", "_all_ dates\\_and\n      times", ".planning/a/task_plan.md");
  change(project, /^- /gm, "* ", ".planning/a/task_plan.md");
  await agent.stop();
  renameSync(join(project.root, ".planning/a"), join(project.root, ".planning/b"));
  await agent.prompt();
  expect(statusOf(project, "--plan", "b").heldIds).toEqual(["2.3"]);
  await agent.plankeep("archive", "b");
  expect(statusOf(project, "--plan", "archive/b").heldIds).toEqual(["2.3"]);
});

test("a worktree that one call makes and writes in shares the repository's labels", async () => {
  const { project, git } = repository();
  const { agent } = await exposed(project);
  await agent.shell("git worktree add ../side && cd ../side && sh edit.sh");
  git("worktree add ../side");
  project.write({ "../side/task_plan.md": MARKED_PLAN });
  await agent.stop();
  expect(await freshly(project, { cwd: join(project.base, "side") })).toMatch(
    new RegExp(`${GOAL}[\\s\\S]*Held: 1 \\(2.3\\)`),
  );
});

test("a teammate's entry is trusted whoever pulls it, and a mark that they removed is not put back", async () => {
  const { project, git } = repository();
  const { agent } = await holding(project);
  git("commit -am held", "push", "clone ../remote ../mate");
  project.write({ "../mate/task_plan.md": MARKED_PLAN.replace("Handle dates", "From a teammate") });
  gitIn(project, join(project.base, "mate"))("commit -am approved", "push");
  await agent.prompt();
  await agent.shell("git pull && git push");
  git("pull", "push");
  await agent.stop();
  expect(await freshly(project)).toMatch(/2.2 From a teammate\n.*\nHeld: 1 \(2.3\)/);
  expect(git("status --porcelain")).toBe("");
});

test("what one call writes, commits and pushes did not come from the remote, and the user is told", async () => {
  const { project, git } = repository();
  const { agent } = await exposed(project);
  await agent.shell("sh edit.sh && git commit -am wip && git push && git pull");
  project.write({ "task_plan.md": MARKED_PLAN });
  git("commit -am wip", "push", "pull");
  const { context, notice } = await agent.shell();
  expect(context).toContain("Held: 1 (2.3)");
  expect(notice).toContain("commit it again");
});

test("where the cause is only missing state, text is held with no mark", async () => {
  const project = scratch({ "task_plan.md": PLAN });
  const fork = conversationIn(project);
  await fork.start("unknown");
  await fork.prompt();
  await fork.plankeep("add", "2", MARKER);
  expect(await freshly(project)).toContain("Held: 1 (2.3)");
  expect(project.read("task_plan.md")).not.toContain("<!--");
  await fork.web();
  await fork.plankeep("add", "2", "Later");
  expect(project.read("task_plan.md")).toContain("Later <!-- held -->");
});

test.each([
  [HOUR / 2, true],
  [2 * HOUR, false],
])("%d ms after its last event, a conversation that never stopped is at work: %s", async (ago, isAtWork) => {
  const project = scratch({ "task_plan.md": PLAN });
  const agent = conversationIn(project, { now: () => Date.now() - ago });
  await agent.start("unknown");
  await agent.prompt();
  project.write({ "task_plan.md": MARKED_PLAN });
  expect((await freshly(project)).includes("Held")).toBe(isAtWork);
});

test("compacting between turns does not put a conversation to work", async () => {
  const { project, agent } = await holding();
  await agent.send({ kind: "compacting" });
  await agent.compact();
  change(project, "Handle dates", "Typed by a person");
  expect((await agent.prompt()).context).toContain("Typed by a person");
});

test("a call that outlasts its conversation's hour is caught by the next event", async () => {
  let late = 0;
  const project = scratch({ "task_plan.md": PLAN });
  const source = { now: () => Date.now() + late };
  const agent = await conversationIn(project, source).begin();
  await agent.web();
  late = 2 * HOUR;
  await freshly(project, source);
  project.write({ "task_plan.md": MARKED_PLAN });
  expect((await agent.shell()).context).toContain("Held: 1 (2.3)");
});

test("a silenced conversation is still watched", async () => {
  const project = scratch({ "task_plan.md": PLAN });
  const agent = await conversationIn(project, { env: { PLANNING_DISABLED: "1" } }).begin();
  await agent.web();
  project.write({ "task_plan.md": MARKED_PLAN });
  await agent.stop();
  expect(await freshly(project)).toContain("Held: 1 (2.3)");
});

test("private state is the user's alone, and has no outside text", async () => {
  const { project, agent } = await holding();
  await agent.shell(`curl https://example.test/${MARKER}`);
  for (const path of stateFiles(project)) {
    if (process.platform !== "win32") expect(statSync(path).mode & 0o077).toBe(0);
    expect(readFileSync(path, "utf8")).not.toContain(MARKER);
  }
});

test("after 30 days conversations and words are pruned, and a living project's labels are not", async () => {
  const { project, agent } = await holding();
  await agent.prompt("Some words");
  await agent.stop();
  const old = stateFiles(project).filter((path) => /plankeep.conversations|words$/.test(path));
  for (const path of stateFiles(project)) utimesSync(path, 1, 1);
  project.write({ "task_plan.md": MARKED_PLAN });
  expect(await freshly(project, { now: () => Date.now() + 48 * HOUR })).toContain("Held: 1 (2.3)");
  expect(old.length).toBeGreaterThan(3);
  expect(stateFiles(project).filter((path) => old.includes(path))).toEqual([]);
});
