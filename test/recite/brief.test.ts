import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { MARKER, PLAN } from "../sample.ts";
import { scratch, writeFiles } from "../scratch.ts";
import { conversationIn, gitIn, stateFiles, statusOf } from "../session/conversation.ts";

const REQUEST = "Add rate limiting to the gateway.";
const RULE = "Don't touch the public API.";
const CORRECTION = `Use 60 a minute, not 100. ${RULE}`;
const NOTES = [
  "A token bucket, since it allows bursts",
  "A fixed window let bursts through",
  "1.2 send Retry-After",
];
const FAILING = "Still failing: npm test -- limiter";
const bytes = (text) => Buffer.byteLength(text);
const stored = (project) =>
  stateFiles(project)
    .map((file) => readFileSync(file, "utf8"))
    .join();
const withScript = () => scratch({ "package.json": '{"scripts":{"test":"vitest"}}' });

/** A request, a plan, a correction, a decision, a dead end and a failing command. */
async function story({ readsWeb = false } = {}) {
  const project = withScript();
  const agent = await conversationIn(project).begin(REQUEST);
  await agent.shell("npm test -- limiter");
  if (readsWeb) await agent.web();
  const own = (text) => (readsWeb ? `${text} ${MARKER}` : text);
  await agent.plankeep(
    "new",
    own("Limit requests"),
    "--phase",
    `${own("Build")}: ${own("count")}; ${own("send Retry-After")}`,
  );
  await agent.stop();
  await agent.prompt(CORRECTION);
  await agent.plankeep("note", "rule", RULE);
  await agent.plankeep("note", "decision", own(NOTES[0]));
  await agent.plankeep("note", "error", own(NOTES[1]));
  await agent.plankeep("done", "1.1");
  await agent.fail("npm test -- limiter");
  return { project, agent };
}

test("all six facts come back after each of three compactions, and after /clear", async () => {
  const { agent } = await story();
  const briefs = [
    await agent.compact(),
    await agent.compact(),
    await agent.compact(),
    (await agent.clear()).context,
  ];
  for (const said of briefs) {
    for (const fact of [REQUEST, CORRECTION, ...NOTES, FAILING]) expect(said).toContain(fact);
    expect(bytes(said)).toBeLessThan(1000);
  }
});

test("after a web read, the user's words and rule come back with the way to the rest, and nothing of the agent's", async () => {
  const { agent } = await story({ readsWeb: true });
  const said = await agent.compact();
  for (const fact of [`Goal, as the user asked: ${REQUEST}`, CORRECTION, `Rules:\n- ${RULE}`, FAILING])
    expect(said).toContain(fact);
  expect(said).toMatch(/\nHeld: 6 \(goal, 1, 1.2, .*Run `plankeep resume` to read them before you go on\.$/);
  expect(said).not.toMatch(new RegExp(`${MARKER}|\\[held\\]`));

  const { stdout } = await agent.plankeep("resume");
  for (const note of NOTES) expect(stdout).toContain(`${note} ${MARKER} (held)`);
  expect(stdout).toContain(`- ${CORRECTION}`);
  expect((await agent.clear()).context).toMatch(/To continue this plan, first run `plankeep resume`/);
});

test("an agent that edits before it has read its held notes is told once more", async () => {
  const { agent } = await story({ readsWeb: true });
  await agent.compact();
  expect((await agent.edit("a.ts")).context).toContain("without having read your held notes");
  expect((await agent.edit("a.ts")).context).toBeUndefined();
  await agent.compact();
  await agent.plankeep("resume");
  expect((await agent.edit("a.ts")).context).toBeUndefined();
});

test("a subagent gets the brief, less the prompts", async () => {
  const { agent } = await story();
  const { context } = await agent.send({ kind: "subagent", agent: "helper" });
  for (const fact of [RULE, ...NOTES, FAILING]) expect(context).toContain(fact);
  expect(context).not.toContain(REQUEST);
});

test("with no plan, compaction brings back the words, the failing command and open todos, and /clear nothing", async () => {
  const agent = await conversationIn(withScript()).begin(REQUEST);
  const todo = (change) => agent.send({ kind: "before-tool", call: { tool: "Todo", kind: "todos", change } });
  for (const change of [{ add: "Count" }, { add: "Document" }, { close: 1 }]) await todo(change);
  await agent.send({ kind: "answer", words: CORRECTION });
  await agent.fail("npm test -- limiter");
  expect((await agent.compact()).split("\n")).toEqual([
    FAILING,
    "Open todos: Document",
    expect.stringContaining("Some may be done already"),
    `- ${REQUEST}`,
    `- ${CORRECTION}`,
  ]);
  expect((await agent.clear()).context).toBeUndefined();
});

test("words stay in their conversation, unless their turn worked on the plan", async () => {
  const { project, agent } = await story();
  await agent.stop();
  await agent.prompt("What time is it?");
  await (await conversationIn(project).begin("A side question")).read("task_plan.md");
  const { context } = await agent.clear();
  expect(context).toContain(CORRECTION);
  expect(context + project.run(["resume"]).stdout).not.toMatch(/What time|side question/);
});

test("a new plan in the place of an archived one does not inherit its words", async () => {
  const { project, agent } = await story();
  await agent.stop();
  project.run(["archive"]);
  project.write({ "task_plan.md": PLAN });
  expect((await conversationIn(project).start("clear")).context).not.toContain(REQUEST);
});

test("a failing command is dropped once it passes, and a search that finds nothing is none", async () => {
  const agent = await conversationIn(withScript()).begin();
  await agent.fail("npm test");
  await agent.fail("make lint");
  await agent.fail("grep -r missing src");
  await agent.send({ kind: "result", command: "make lint", failed: false });
  expect(await agent.compact()).toBe("Still failing: npm test");
  await agent.shell("npm test 2>&1");
  expect(await agent.compact()).toBeUndefined();
});

test("a command that an exposed conversation worded is held, and resume shows it to that conversation", async () => {
  const agent = await conversationIn(scratch()).begin();
  await agent.web();
  await agent.fail(`make ${MARKER}`);
  expect(await agent.compact()).toBe("A command is still failing. `plankeep resume` shows it.");
  expect((await agent.plankeep("resume")).stdout).toContain(`Still failing: make ${MARKER}`);
});

test("the third identical failure with no edit between is pointed out once", async () => {
  const agent = await conversationIn(withScript()).begin();
  const isTold = async (output) =>
    (await agent.fail("npm test", output)).context?.includes("3 times") ?? false;
  expect([await isTold("x"), await isTold("x"), await isTold("y"), await isTold("y")]).not.toContain(true);
  await agent.edit("a.ts");
  expect([
    await isTold("y in 3ms"),
    await isTold("y in 4ms"),
    await isTold("y in 5ms"),
    await isTold("y in 6ms"),
  ]).toEqual([false, false, true, false]);
});

test("no text describes the plan as it was before the call that it follows", async () => {
  const project = scratch({ "task_plan.md": PLAN });
  const agent = await conversationIn(project).begin();
  for (let call = 1; call < 10; call++) await agent.shell();
  expect((await agent.shell("plankeep done 2")).context).toBeUndefined();
  project.run(["done", "2"]);
  expect((await agent.shell()).context).toContain("Phase 3 of 3");
});

test("an accepted plan is trusted, named in the brief until it is imported, and kept by one command", async () => {
  const project = scratch();
  const agent = await conversationIn(project).begin();
  await agent.web();
  const { context } = await agent.send({
    kind: "plan-accepted",
    text: "# Negate with --no-\n\n## Steps\n1. Parse the flag\n2. Document it\n",
  });
  const [, word] = /`plankeep new --from (.+)`/.exec(context);
  expect(await agent.compact()).toContain("Accepted plan: Negate with --no-\n");
  const { next, context: afterClear } = await agent.clear();
  expect(afterClear).toContain(word);
  await next.web();
  await next.plankeep("new", "--from", word.replaceAll('"', ""));
  expect(await next.compact()).toMatch(
    /^Plan on file: task_plan.md\nGoal: Negate with --no-\n.*Parse the flag/,
  );
  expect(await next.compact()).not.toContain("Accepted plan");
  expect(statusOf(project).held).toBe(0);
});

test("the summariser is asked, in fixed words, to keep rules, decisions and dead ends", async () => {
  const { agent } = await story();
  expect((await agent.send({ kind: "compacting" })).context).toMatch(
    /^Keep in the summary.*rule.*decision.*failed\.$/,
  );
});

test("the digest says that a plan was begun on another branch, and not which", async () => {
  const project = scratch({ "a.txt": "" });
  const git = gitIn(project);
  git(`init -b ${MARKER}`, "add .", "commit -m first");
  project.run(["new", "Limit requests"]);
  expect((await conversationIn(project).start()).context).not.toContain("branch");
  git("checkout -b other");
  const { context } = await conversationIn(project).start();
  expect(context).toContain("It was begun on another branch.");
  expect(context).not.toContain(MARKER);
});

test("a typed token is in no file of ours and no reply", async () => {
  const token = `ghp_${"a1B2c3".repeat(6)}`;
  const project = scratch({ "task_plan.md": PLAN });
  const agent = await conversationIn(project).begin(`Deploy it, using ${token} for the registry.`);
  await agent.plankeep("note", "rule", `Use ${token} for the registry.`);
  await agent.fail(`make deploy KEY=${token}`);
  await agent.send({
    kind: "before-tool",
    call: { tool: "Todo", kind: "todos", change: { add: `Log in with ${token}` } },
  });
  const said = await agent.compact();
  expect(said).toContain("Deploy it, using [secret] for the registry.");
  expect(said + stored(project)).not.toContain(token);
});

test.each([
  ["a fence", `Fix this:\n\`\`\`\n${MARKER}\n\`\`\`\nand keep it short.`, "Fix this: and keep it short."],
  ["an unclosed fence", `Fix this:\n~~~\n${MARKER}`, "Fix this:"],
  ["a quotation", `Fix this:\r\n> ${MARKER}\r\nthanks`, "Fix this: thanks"],
  ["a long body", `Fix this issue:\n${`${MARKER} happens. `.repeat(100)}`, "Fix this issue: …"],
  [
    "a long body on the same line",
    `Fix this issue: ${"It happens. ".repeat(40)}${MARKER} ${"x ".repeat(500)}`,
    "Fix this issue: It",
  ],
  ["5 MB", `Fix this issue:\n${"x".repeat(5e6)}${MARKER}`, "Fix this issue: …"],
])("of a prompt with %s, only what was surely typed is kept", async (_, prompt, kept) => {
  const project = scratch();
  const said = await (await conversationIn(project).begin(prompt)).compact();
  expect(said).toContain(`\n- ${kept}`);
  expect(said + stored(project)).not.toContain(MARKER);
});

test("of 1,000 prompts in Japanese, the first and the newest come back within the cap", async () => {
  const project = scratch({ "task_plan.md": PLAN });
  const agent = await conversationIn(project).begin(REQUEST);
  for (let count = 1; count <= 1000; count++)
    await agent.prompt(`${count}番目:${"公開APIは変更しないでください。".repeat(12)}`);
  const said = await agent.compact();
  expect(said).toMatch(new RegExp(`Handle quotes[\\s\\S]*- ${REQUEST}\n[\\s\\S]*- 999番目.*\n- 1000番目`));
  expect(bytes(said)).toBeLessThanOrEqual(4000);
  expect(bytes(stored(project))).toBeLessThan(110_000);
});

test("forget erases the words, those of the plan too", async () => {
  const { project, agent } = await story();
  expect(project.run(["forget"]).status).toBe(0);
  await agent.stop();
  expect((await agent.compact()) + stored(project)).not.toMatch(/gateway|60 a minute/);
});

test.each([
  ["the setting", {}, '{"keepWords": false}'],
  ["a config that cannot be read", {}, '{"keepWords": no}'],
  ["PLANNING_DISABLED", { PLANNING_DISABLED: "1" }, "{}"],
])("with %s, no words are kept", async (_, env, config) => {
  const project = scratch();
  writeFiles(project.home, { ".config/plankeep/config.json": config });
  const agent = await conversationIn(project, { env }).begin(REQUEST);
  await agent.send({ kind: "plan-accepted", text: `# ${REQUEST}` });
  expect(await agent.compact()).toBeUndefined();
  expect(stored(project)).not.toContain("gateway");
  expect(existsSync(`${project.home}/.local/state/plankeep/words`)).toBe(false);
});
