import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FINISHED_PLAN, GOAL, PLAN } from "../sample.ts";
import { scratch, writeFiles } from "../scratch.ts";
import { conversationIn, heardOver } from "./conversation.ts";

const planned = () => scratch({ "task_plan.md": PLAN });
const configure = ({ home }, config) => writeFiles(home, { ".config/plankeep/config.json": config });

test("the plan is told at start, and then every ten calls", async () => {
  const agent = conversationIn(planned());
  expect((await agent.start()).context).toContain(GOAL);
  expect((await agent.prompt()).context).toBeUndefined();
  expect(Object.keys(await heardOver(agent, 25))).toEqual(["10", "20"]);
});

test.each(["resume", "clear", "compact", "unknown"])("the plan is told again on %s", async (source) => {
  const agent = await conversationIn(planned()).begin();
  expect((await agent.start(source)).context).toContain(GOAL);
});

test("a subagent is told at its start, and keeps a count of its own", async () => {
  const agent = await conversationIn(planned()).begin();
  await heardOver(agent, 9);
  expect((await agent.send({ kind: "subagent", agent: "helper" })).context).toContain(GOAL);
  expect((await agent.shell("ls", { agent: "helper" })).context).toBeUndefined();
  expect((await agent.shell()).context).toContain(GOAL);
});

test("someone else's edit is news, and the agent's own is not", async () => {
  const project = planned();
  const agent = await conversationIn(project).begin();
  await agent.plankeep("done", "2.1");
  expect((await agent.shell()).context).toBeUndefined();
  project.run(["done", "2.2"]);
  expect((await agent.shell()).context).toContain("3/4 tasks");
});

test("what a host cannot deliver now is delivered at its next chance", async () => {
  const agent = conversationIn(planned(), { reaches: { model: false, user: false } });
  expect((await agent.start()).context).toBeUndefined();
  expect((await agent.send({ kind: "working", reaches: { model: true } })).context).toContain(GOAL);
});

test.each([
  ["no plan", {}, {}],
  ["a finished plan", { "task_plan.md": FINISHED_PLAN }, {}],
  ["PLANNING_DISABLED", { "task_plan.md": PLAN }, { PLANNING_DISABLED: "1" }],
])("%s means silence", async (_, files, env) => {
  const agent = conversationIn(scratch(files), { env });
  const replies = [
    await agent.start(),
    await agent.prompt(),
    await agent.web(),
    await agent.web(),
    await agent.stop(),
  ];
  expect(JSON.stringify(replies)).toBe("[{},{},{},{},{}]");
});

test("`recite` prints exactly what a hook says", async () => {
  const project = planned();
  expect(project.run(["recite"]).stdout).toBe(`${(await conversationIn(project).start()).context}\n`);
  expect(scratch().run(["recite"])).toMatchObject({ status: 0, stdout: "" });
});

test("the plan is found from a subfolder, and where PWF_PLAN_ROOT says", async () => {
  const project = scratch({ "task_plan.md": PLAN, "src/deep/a.ts": "" });
  expect((await conversationIn(project, { cwd: join(project.root, "src/deep") }).start()).context).toContain(
    GOAL,
  );
  const elsewhere = conversationIn(project, { cwd: project.home, env: { PWF_PLAN_ROOT: project.root } });
  expect((await elsewhere.start()).context).toContain(GOAL);
});

test("a draft is still a draft after compaction, and edits that were never logged are counted", async () => {
  const project = scratch();
  const agent = await conversationIn(project).begin();
  await agent.plankeep("new", GOAL, "--phase", "Parse: quotes", "--draft");
  await agent.edit("a.ts");
  await agent.edit("b.ts");
  const { context } = await agent.start("compact");
  expect(context).toContain("It is a draft");
  expect(context).toContain("file edits not logged yet: 2");
});

test("many edits with no update earn one reminder, until the plan is updated", async () => {
  const agent = await conversationIn(planned()).begin();
  async function remindersOver(edits) {
    const replies = [];
    for (let edit = 0; edit < edits; edit++) replies.push(await agent.edit(`${edit}.ts`));
    return replies.filter(({ context }) => context?.includes("since the plan was last updated")).length;
  }
  expect(await remindersOver(7)).toBe(0);
  expect(await remindersOver(20)).toBe(1);
  await agent.plankeep("done", "2.1");
  expect(await remindersOver(8)).toBe(1);
});

test("the first outside call brings the three rules, and the second a reminder to save findings", async () => {
  const agent = await conversationIn(planned()).begin();
  expect((await agent.web()).context).toMatch(/only in findings\.md.*untrusted.*Ask the user/);
  expect((await agent.web()).context).toContain("no finding saved");
  expect((await agent.web()).context).toBeUndefined();
  await agent.plankeep("note", "finding", "Dates are ISO");
  expect((await agent.web()).context).toBeUndefined();
});

test.each([
  ["plain", '{"reciteEvery": 1}'],
  ["with a comment and a trailing comma", '{\r\n  // every call\r\n  "reciteEvery": 1,\r\n}'],
  ["as PowerShell saves it", Buffer.from('\uFEFF{"reciteEvery": 1}', "utf16le")],
])("a config that is %s sets the cadence", async (_, config) => {
  const project = planned();
  configure(project, config);
  expect(Object.keys(await heardOver(await conversationIn(project).begin(), 3))).toEqual(["1", "2", "3"]);
});

test.each([
  ['{"reciteEvery": 0}', "reciteEvery"],
  ['{"recite_every": 1}', "recite_every: no such setting"],
  ['{\n"reciteEvery" 1}', "on line 2"],
])(
  "the config %j leaves the defaults, tells the user once, and is explained by doctor",
  async (config, cause) => {
    const project = planned();
    configure(project, config);
    const agent = conversationIn(project);
    expect(await agent.start()).toMatchObject({
      context: expect.stringContaining(GOAL),
      notice: expect.stringContaining("config.json"),
    });
    expect((await agent.prompt()).notice).toBeUndefined();
    expect(project.run(["doctor"]).stdout).toContain(cause);
  },
);

test("a plan that links out of the project is not recited", async () => {
  const project = scratch();
  writeFiles(project.home, { "secret.md": PLAN });
  symlinkSync(join(project.home, "secret.md"), join(project.root, "task_plan.md"));
  expect(await conversationIn(project).start()).toEqual({
    notice: expect.stringContaining("outside-project"),
  });
});
