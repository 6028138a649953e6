import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { conversationIn, statusOf } from "../hook/conversation.ts";
import { GOAL, MARKED_PLAN, MARKER, PLAN } from "../sample.ts";
import { scratch } from "../scratch.ts";

const HOUR = 3_600_000;
const planned = () => scratch({ "task_plan.md": PLAN });
const freshly = async (project) => (await conversationIn(project).start()).context;

/** A project whose plan a conversation has sealed, by adding a task after a web call. */
async function sealed() {
  const project = planned();
  const agent = await conversationIn(project).begin();
  await agent.web();
  project.write({ "task_plan.md": MARKED_PLAN });
  return { project, agent };
}

const stateFiles = ({ home }) =>
  readdirSync(join(home, ".local/state/plankeep"), { recursive: true }).map((name) =>
    join(home, ".local/state/plankeep", name),
  );

test("ordinary coding does not seal", async () => {
  const project = scratch();
  const agent = await conversationIn(project).begin();
  await agent.plankeep("new", GOAL, "--phase", "Parse: quotes");
  await agent.read("task_plan.md");
  await agent.shell("git diff | head && npm test");
  await agent.plankeep("add", "1", "Later task");
  await agent.stop();
  expect(await freshly(project)).toContain("Later task");
  expect(statusOf(project)).toMatchObject({ sealed: false, held: 0 });
});

test("outside contact alone does not seal, and a person's edit between turns is recited", async () => {
  const project = planned();
  const agent = await conversationIn(project).begin();
  await agent.web();
  await agent.stop();
  project.write({ "task_plan.md": PLAN.replace("Handle dates", "Typed by a person") });
  expect((await agent.prompt()).context).toContain("Typed by a person");
});

test("a plan written just before the first outside call is safe", async () => {
  const project = scratch();
  const agent = await conversationIn(project).begin();
  await agent.plankeep("new", GOAL, "--phase", "Research: read");
  await agent.web();
  await agent.plankeep("note", "finding", MARKER);
  expect(await freshly(project)).toMatch(new RegExp(`${GOAL}[\\s\\S]*1.1 read`));
});

test("after sealing, earlier text and all progress flow, and newer text shows as its id", async () => {
  const { project, agent } = await sealed();
  const { stdout } = await agent.plankeep("done", "2.1");
  await agent.plankeep("block", "3.1", MARKER);
  const context = await freshly(project);
  expect(context).toContain(GOAL);
  expect(context).toContain("Open: 2.2 Handle dates; 2.3 [held]\nBlocked: 3.1 ([held])");
  expect(context).toContain("2/5 tasks; 2 held");
  expect(context + stdout + (await agent.plankeep("status")).stdout).not.toContain(MARKER);
  expect((await agent.plankeep("resume")).stdout).toContain(MARKER);
});

test("status says that the plan is sealed, by which call, and what is held", async () => {
  const { project } = await sealed();
  expect(statusOf(project)).toMatchObject({ sealed: true, held: 1 });
  expect(project.run(["status"]).stdout).toMatch(/WebFetch/);
});

test("the user is told once per batch, and the model once per context how to see held text", async () => {
  const { project, agent } = await sealed();
  const first = await agent.shell();
  expect(first.notice).toMatch(/1 new piece.*a WebFetch call.*plankeep approve/);
  expect(first.context).toContain("resume` shows held text");
  project.write({ "task_plan.md": MARKED_PLAN.replace("Handle quotes", "More news") });
  const second = await agent.shell();
  expect(second.notice).toBeUndefined();
  expect(second.context).toContain("2 held");
  expect(second.context).not.toContain("resume");
});

test("a plan born sealed recites no text, names no slug, and tells its user at once", async () => {
  const project = planned();
  const agent = await conversationIn(project).begin();
  await agent.web();
  await agent.plankeep("new", MARKER, "--phase", `${MARKER}: ${MARKER}`);
  const { context, notice } = await agent.shell();
  expect(context).not.toMatch(new RegExp(MARKER, "i"));
  expect(notice).toContain("plankeep approve");
  const handle = /--plan (@\d+)/.exec(context)[1];
  expect(statusOf(project, "--plan", handle)).toMatchObject({ goal: MARKER, sealed: true });
});

test("text that moves to another role is held", async () => {
  const { project } = await sealed();
  project.write({ "task_plan.md": PLAN.replace(GOAL, "Handle dates") });
  expect(await freshly(project)).toContain("Goal: [held]");
});

test.each([
  ["cat findings.md", true],
  ["cd src && head ../task_plan.md", true],
  ["cat *.md", true],
  ['cat "$PWD/progress.md"', true],
  ["git show HEAD:findings.md", true],
  ["wc -l < findings.md", true],
  ["cat alias.txt", true],
  ["plankeep resume", true],
  ["plankeep search dates", true],
  ["cat {findings,notes}.md", true],
  ["find . -name findings.md | xargs cat", true],
  ["find . -name 'task_*' -exec head {} +", true],
  ["find . -name '*.md' | sort", false],
  ["rg -g '*.{ts,js}' dates; awk '{print $1}' a", false],
  ["plankeep status", false],
  ["ls *.md && git add findings.md && cat README.md src/*.ts", false],
])("with a sealed plan, %j ends the clean state: %s", async (command, isOutside) => {
  const { project, agent } = await sealed();
  await agent.stop();
  symlinkSync("task_plan.md", join(project.root, "alias.txt"));
  const next = await conversationIn(project).begin();
  await next.shell(command);
  await next.plankeep("new", "Second plan", "--phase", "One: x");
  expect((await next.shell()).context.includes("Goal: [held]")).toBe(isOutside);
});

test.each([
  ["plankeep resume", {}, false],
  ["plankeep use root && plankeep resume", {}, true],
  ["PLAN_ID=root plankeep resume", {}, true],
  ["cd ../other && plankeep resume", {}, true],
  ["plankeep resume", { hasAnonymousShell: true }, true],
])(
  "on an open plan beside sealed ones, %j in %j ends the clean state: %s",
  async (command, source, isOutside) => {
    const { project, agent } = await sealed();
    await agent.stop();
    project.write({ "../other/task_plan.md": PLAN, "../other/.plan-sealed": "" });
    const next = await conversationIn(project, source).begin();
    await next.plankeep("new", "Second plan", "--phase", "One: x");
    await next.shell(command);
    await next.plankeep("add", "1", "Added later", "--plan", statusOf(project).id);
    expect(statusOf(project).sealed).toBe(isOutside);
  },
);

test("a worktree's copy of a committed plan is sealed like its original, and a plan of its own is not", async () => {
  const { project, agent } = await sealed();
  await agent.stop();
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.test", ...args], {
      cwd: project.root,
      env: project.env,
      stdio: "ignore",
    });
  for (const line of [
    "init",
    "add task_plan.md",
    "commit -m plan",
    "worktree add ../one",
    "worktree add ../two",
  ])
    git(...line.split(" "));
  project.write({ "../two/task_plan.md": PLAN.replace(GOAL, "Another goal") });
  const heardIn = async (name) =>
    (await conversationIn(project, { cwd: join(project.base, name) }).start()).context;
  expect(await heardIn("one")).toMatch(new RegExp(`${GOAL}[\\s\\S]*2.3 \\[held\\]`));
  expect(await heardIn("two")).toContain("Another goal");
});

test("a conversation that never stopped counts as at work for an hour", async () => {
  for (const [ago, isSealed] of [
    [HOUR / 2, true],
    [2 * HOUR, false],
  ]) {
    const project = planned();
    const agent = conversationIn(project, { now: () => Date.now() - ago });
    await agent.start("unknown");
    await agent.prompt();
    project.write({ "task_plan.md": MARKED_PLAN });
    expect((await freshly(project)).includes("[held]")).toBe(isSealed);
  }
});

test("a silenced conversation is still watched", async () => {
  const project = planned();
  const agent = await conversationIn(project, { env: { PLANNING_DISABLED: "1" } }).begin();
  await agent.web();
  project.write({ "task_plan.md": MARKED_PLAN });
  await agent.stop();
  expect(await freshly(project)).toContain("2.3 [held]");
});

test("once a sealed plan is archived, the next is open", async () => {
  const { project, agent } = await sealed();
  await agent.plankeep("done", "2", "3");
  await agent.stop();
  expect(project.run(["archive"]).status).toBe(0);
  await conversationIn(project).start();
  project.write({ "task_plan.md": PLAN });
  expect(await freshly(project)).toContain(GOAL);
});

test("private state is the user's alone, versioned, and holds no text", async () => {
  const { project, agent } = await sealed();
  await agent.shell(`curl https://example.test/${MARKER}`);
  for (const path of stateFiles(project)) {
    if (process.platform !== "win32") expect(statSync(path).mode & 0o077).toBe(0);
    if (statSync(path).isDirectory()) continue;
    const text = readFileSync(path, "utf8");
    expect(JSON.parse(text).format).toBe(1);
    expect(text).not.toMatch(new RegExp(`${MARKER}|${GOAL}`));
  }
});

test("old conversations are pruned, and a living plan's ledger is not", async () => {
  const { project, agent } = await sealed();
  await agent.stop();
  const old = stateFiles(project).filter((path) => /conversations.+standing/.test(path));
  for (const path of stateFiles(project)) utimesSync(path, 1, 1);
  const later = conversationIn(project, { now: () => Date.now() + 48 * HOUR });
  expect((await later.start()).context).toContain(GOAL);
  expect(old).toHaveLength(1);
  expect(stateFiles(project)).not.toContain(old[0]);
});
