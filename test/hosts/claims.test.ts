// Commands from a shell that does not name its conversation.
import { describe, expect, test } from "vitest";
import { MARKER } from "../sample.ts";
import { scratch } from "../scratch.ts";
import copilot from "./players/copilot-cli.ts";
import cursor from "./players/cursor.ts";
import gemini from "./players/gemini-cli.ts";

const GEMINI = { GEMINI_CLI: "1" };
const planOf = (goal) => `## Goal\n${goal}\n\n### Phase 1: Work\n- [ ] One\n- [ ] Two\n`;
const fileOf = (id) => `.planning/${id}/task_plan.md`;

/** Two conversations, each on its own plan. The one that is selected is Beta's. */
async function twoPlans(player = gemini, outer = {}) {
  const project = scratch({ [fileOf("alpha")]: planOf("Alpha"), [fileOf("beta")]: planOf("Beta") });
  const clock = { ahead: 0 };
  const machine = {
    ...project.machine,
    env: { ...project.env, ...outer },
    now: () => Date.now() + clock.ahead,
  };
  const hosts = {};
  for (const id of ["alpha", "beta"]) {
    hosts[id] = player({ ...project, machine }, id);
    await hosts[id].start();
    await hosts[id].prompt("Work.");
    await hosts[id].shell(`plankeep use ${id}`, () => project.run(["use", id]));
  }
  const ticked = () => ["alpha", "beta"].filter((id) => project.read(fileOf(id)).includes("[x]"));
  return {
    ...hosts,
    project,
    clock,
    ticked,
    run: (line, env = GEMINI) => project.run(line.split(" "), { env }),
  };
}

test.each([
  ["Gemini CLI", gemini, GEMINI, {}],
  ["Cursor, with no id", cursor, { CURSOR_AGENT: "1" }, {}],
  ["Gemini CLI under another agent", gemini, GEMINI, { CODEX_SESSION_ID: "beta" }],
  [
    "Copilot CLI under another agent",
    copilot,
    { COPILOT_AGENT_SESSION_ID: "alpha" },
    { CODEX_SESSION_ID: "beta" },
  ],
])("in %s a command means its conversation's plan", async (_, player, env, outer) => {
  const { alpha, run, ticked } = await twoPlans(player, outer);
  await alpha.shell("plankeep done 1.1", () => run("done 1.1", { ...env, ...outer }));
  expect(ticked()).toEqual(["alpha"]);
});

test("a Copilot CLI subagent's command means its parent's plan", async () => {
  const { alpha, run, ticked } = await twoPlans(copilot);
  await alpha
    .subagent("errand")
    .shell("plankeep done 1.1", () => run("done 1.1", { COPILOT_AGENT_SESSION_ID: "unheard-of" }));
  expect(ticked()).toEqual(["alpha"]);
});

test.each([
  "for id in 1.1; do plankeep done $id; done",
  "plankeep done $(cat next)",
  "cd . && npx plankeep done '1.1'",
])("the claim covers %s", async (command) => {
  const { alpha, run, ticked } = await twoPlans();
  await alpha.shell(command, () => run("done 1.1"));
  expect(ticked()).toEqual(["alpha"]);
});

describe("two calls at once", () => {
  test("are told apart by their arguments", async () => {
    const { alpha, beta, run, ticked } = await twoPlans();
    await beta.shell("plankeep done 1.2", () => alpha.shell("plankeep done 1.1", () => run("done 1.1")));
    expect(ticked()).toEqual(["alpha"]);
  });

  test.each(["done 1.1", "status"])("of `%s` are refused", async (line) => {
    const { alpha, beta, run, ticked } = await twoPlans();
    const results = [];
    await beta.shell(`plankeep ${line}`, () =>
      alpha.shell(`plankeep ${line}`, () => results.push(run(line))),
    );
    expect(results).toMatchObject([{ status: 1, stderr: expect.stringContaining("--plan") }]);
    expect(ticked()).toEqual([]);
  });

  test("go ahead if both are on one plan", async () => {
    const { alpha, beta, run, ticked } = await twoPlans();
    await beta.shell("plankeep use alpha", () => run("use alpha"));
    await beta.shell("plankeep done 1.1", () => alpha.shell("plankeep done 1.1", () => run("done 1.1")));
    expect(ticked()).toEqual(["alpha"]);
  });
});

test.each([
  ["its result", ({ beta }) => beta.shell("plankeep done 1.1")],
  ["its turn", ({ beta }) => beta.denied("plankeep done 1.1").then(beta.stop)],
  [
    "an hour",
    async ({ beta, clock }) => {
      clock.ahead = -3_601_000;
      await beta.denied("plankeep done 1.1");
      clock.ahead = 0;
    },
  ],
])("a claim ends with %s", async (_, earlier) => {
  const story = await twoPlans();
  await earlier(story);
  await story.alpha.shell("plankeep done 1.1", () => story.run("done 1.1"));
  expect(story.ticked()).toEqual(["alpha"]);
});

test("held text is printed to an exposed conversation, and never where a clean one may be asking", async () => {
  const { alpha: exposed, beta: clean, run } = await twoPlans();
  await exposed.web();
  await exposed.shell(`plankeep add 1 ${MARKER}`, () => run(`add 1 ${MARKER}`));
  const [line, printed] = ["status --plan alpha", []];
  const ask = () => printed.push(run(line).stdout);
  await exposed.shell(`plankeep ${line}`, ask);
  await clean.shell(`plankeep ${line}`, ask);
  await exposed.shell(`plankeep ${line}`, () => clean.shell(`plankeep ${line}`, ask));
  ask();
  expect(printed.map((text) => [text.includes("Alpha"), text.includes(MARKER)])).toEqual([
    [true, true],
    [true, false],
    [true, false],
    [true, false],
  ]);
});
