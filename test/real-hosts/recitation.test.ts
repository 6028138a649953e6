import { describe, expect, test } from "vitest";
import { HOSTS } from "../../src/hosts/index.ts";
import { drivers, driversThat, installed, prefixBreaks, timesAdded } from "../rig/index.mjs";
import { FINISHED_PLAN, GOAL, PHASE, PLAN } from "../sample.ts";
import { calls, commandIn, installedFor } from "./installed.ts";

function expectRecited(request, part = "text") {
  expect(request[part]).toContain(GOAL);
  expect(request[part]).toContain(PHASE);
}

test("every host that can run here has a driver", () => {
  const driven = driversThat("headless").map((name) => drivers[name].host);
  // Cursor cannot be installed from a registry.
  expect([...driven, "cursor"].toSorted()).toEqual(HOSTS.map(({ id }) => id).toSorted());
});

describe.each(driversThat("work"))("%s", (driver) => {
  test("hears the plan at start, every ten calls and in a subagent", async () => {
    const chat = await installedFor(driver).open(driver);
    const { shell, subagent } = chat.tools;

    const { main, shown } = await chat.prompt("Carry on.", calls(chat, 11));
    expectRecited(main[0]);
    expectRecited(main[10], "latest");
    expect(timesAdded(GOAL, main)).toBe(2);
    expect(prefixBreaks(main)).toEqual([]);
    expect(shown).not.toMatch(/error|plankeep/i);

    const { can, lacks } = drivers[driver];
    if (!can.includes("delegate")) return;
    const delegated = await chat.prompt("Delegate.", [subagent()], { subagent: [shell("true")] });
    expectRecited(delegated.subagent[lacks?.includes("subagent start") ? 1 : 0]);
  });

  test("keeps the books with no permission prompt, and hears its new plan as it stands", async () => {
    const place = installedFor(driver, { files: {} });
    const chat = await place.open(driver, {
      approved: drivers[driver].lacks?.includes("permission rules") ?? false,
    });
    const { shell } = chat.tools;
    const plankeep = commandIn(place, driver);

    const { main, shown } = await chat.prompt("Plan it.", [
      shell(`${plankeep} new "${GOAL}" --phase "${PHASE}: quotes; dates" --phase "Release: tag"`),
      shell(`${plankeep} note finding "Dates are ISO"`),
      shell(`${plankeep} done 1 --note parsed`),
      shell(`${plankeep} status`),
    ]);

    expect(shown).not.toContain("Permission denied");
    expect(main[0].text).not.toContain("Plan on file");
    expect(main[4].text).toContain(`Plan on file: task_plan.md\nGoal: ${GOAL}`);
    expect(main[3].latest + main[4].latest).not.toContain("Phase 1 of 2");
    expect(JSON.parse(place.plankeep(["status", "--json"]).stdout)).toMatchObject({
      current: 2,
      sealed: false,
    });
  });
});

describe("claude-code", () => {
  test("hears the plan after /compact, after /clear and on resume", async () => {
    const place = installedFor("claude-code");
    const chat = await place.open("claude-code");
    await chat.prompt("Hello.");
    place.write({ "task_plan.md": PLAN.replace("Handle quotes", "Before compaction") });
    await chat.compact();
    const compacted = (await chat.prompt("Again.")).main[0];
    expectRecited(compacted);
    expect(compacted.text).toContain("Before compaction");

    await chat.clear();
    const cleared = (await chat.prompt("Again.")).main;
    expectRecited(cleared[0]);
    expect(timesAdded(GOAL, cleared)).toBe(1);
    await chat.close();

    // The host leaves out a start hook's text when the history has the very same.
    place.write({ "task_plan.md": PLAN });
    const resumed = await place.open("claude-code", { resume: chat.id });
    expectRecited((await resumed.prompt("And again.")).main[0], "latest");
  });

  test.each([
    ["no plan", {}],
    ["a finished plan", { "task_plan.md": FINISHED_PLAN }],
  ])("hears nothing with %s", async (_, files) => {
    const chat = await installedFor("claude-code", { files }).open("claude-code");
    const { main } = await chat.prompt("Hello.", [chat.tools.web(), calls(chat, 11)]);
    expect(main.at(-1).text).not.toMatch(/Plan on file|hook additional context|outside content/);
  });

  test("hears the plan with every call when reciteEvery is 1", async () => {
    const chat = await installedFor("claude-code", { config: { reciteEvery: 1 } }).open("claude-code");
    const { main } = await chat.prompt("Carry on.", calls(chat, 4));
    expect(main).toHaveLength(5);
    for (const request of main) expectRecited(request, "latest");
  });

  test("hears of someone else's edit at the next call, from a subfolder", async () => {
    const place = installedFor("claude-code", { files: { "task_plan.md": PLAN, "src/a.txt": "" } });
    const chat = await place.open("claude-code", { cwd: "src" });
    const edit = () => place.write({ "task_plan.md": PLAN.replace("Handle dates", "Handle time zones") });
    const { main } = await chat.prompt("Carry on.", [
      chat.tools.shell("true"),
      edit,
      chat.tools.shell("true"),
    ]);
    expect(main[2].latest).toContain("Handle time zones");
  });

  test("has the skill and its commands, and never sees the hook's tool", async () => {
    const chat = await installedFor("claude-code").open("claude-code", { approved: false });
    const { main, shown } = await chat.prompt("/plankeep:plan Port the parser", [
      chat.tools.skill("plankeep"),
    ]);
    expect(shown).not.toContain("Permission denied");
    expect(main[0].text).toMatch(/Use the plankeep skill[\s\S]*Port the parser/);
    expect(main[1].latest).toContain("## Security Boundary");
    expect(JSON.stringify(main[1].body.tools)).not.toContain("plankeep");
    expect((await chat.prompt("/plankeep:status")).main[0].latest).toContain("plankeep status");
  });

  test("hears the plan from an install on Node 24", async () => {
    const place = installedFor("claude-code", { config: { reciteEvery: 1 } });
    expect(place.plankeep(["install", "claude-code"], { node: installed().node24 }).status).toBe(0);
    const chat = await place.open("claude-code");
    for (const request of (await chat.prompt("Carry on.", calls(chat, 1))).main)
      expectRecited(request, "latest");
  });

  test("asks before verify runs anything", async () => {
    const chat = await installedFor("claude-code").open("claude-code", { approved: false });
    const { shown } = await chat.prompt("Check.", [chat.tools.shell("plankeep verify -- npm test")]);
    expect(shown).toContain("Permission denied");
  });
});

describe("mastra-code", () => {
  test("hears the plan at start, keeps the books, and loads the skill beside Claude Code's", async () => {
    const place = installedFor("mastra-code");
    place.plankeep(["install", "claude-code"]);
    const chat = await place.open("mastra-code");
    const { main } = await chat.prompt("Carry on.", [
      chat.tools.skill("plankeep-mastra"),
      chat.tools.shell("plankeep done 2"),
    ]);
    expectRecited(main[0]);
    expect(main[1].latest).toContain("## Security Boundary");
    expect((await chat.prompt("Go on.")).main[0].text).toContain("Phase 3 of 3");
  });

  test("a thread stays with its plan in a new process, although another is selected", async () => {
    const place = installedFor("mastra-code", { files: {} });
    const alpha = await place.open("mastra-code");
    const { shell } = alpha.tools;
    await alpha.prompt("Plan.", [shell('plankeep new Alpha --phase "Alpha work: one; two; three"')]);
    const beta = await place.open("mastra-code", { fork: alpha.id });
    await beta.prompt("Plan.", [shell('plankeep new Beta --phase "Beta work: one; two; three"')]);
    // The terminal opens on the latest thread, which by then is Alpha's.
    for (const [id, open] of [
      ["1.1", () => alpha],
      ["1.2", () => place.open("mastra-code-terminal")],
    ]) {
      const { main } = await (await open()).prompt("Work.", [shell(`plankeep done ${id}`)]);
      expect(main[0].messages[0].text).toContain("Goal: Alpha");
      expect(main[1].latest).toContain("Alpha work");
    }
  });

  test("hears the plan as it stands at each turn in the terminal", async () => {
    const place = installedFor("mastra-code-terminal");
    const chat = await place.open("mastra-code-terminal");
    expectRecited((await chat.prompt("Skip the dates.", [chat.tools.shell("plankeep done 2")])).main[0]);
    place.write({ "task_plan.md": place.read("task_plan.md").replace("the changelog", "the release notes") });
    const [system] = (await chat.prompt("Go on.")).main[0].messages;
    expect(system.text).toMatch(/Phase 3 of 3.*\nOpen: 3.1 Write the release notes/);
    expect(system.text).toContain("- Skip the dates.");
  });
});

test.each(driversThat("headless"))("%s hears the plan from a project install", async (driver) => {
  const place = installedFor(driver, { flags: ["--project"] });
  const trust = { projects: { [place.root]: { hasTrustDialogAccepted: true } } };
  place.write({ ".claude.json": JSON.stringify(trust) }, place.home);
  const chat = await place.open(driver);
  expectRecited((await chat.prompt("Carry on.")).main[0]);
});

test.each(driversThat("yield"))(
  "in %s two conversations in one project each keep their own plan",
  async (driver) => {
    const place = installedFor(driver, { files: {}, config: { reciteEvery: 1 } });
    const plankeep = commandIn(place, driver);
    const chats = { Alpha: await place.open(driver), Beta: await place.open(driver) };
    for (const [goal, chat] of Object.entries(chats)) {
      await chat.prompt("Plan.", [
        chat.tools.shell(`${plankeep} new ${goal} --phase "${goal} work: one; two"`),
      ]);
    }
    for (const [goal, chat] of Object.entries(chats)) {
      const { main } = await chat.prompt("Work.", [chat.tools.shell(`${plankeep} done 1.1`), calls(chat, 1)]);
      expect(main.at(-1).latest).toMatch(new RegExp(`Goal: ${goal}\\n.*\\nOpen: 1.2 two`));
      expect(main.map(({ latest }) => latest).join()).not.toContain(
        `Goal: ${goal === "Alpha" ? "Beta" : "Alpha"}`,
      );
    }
  },
);

test("in opencode the session that /clear opens stays with the plan, although another is selected", async () => {
  const place = installedFor("opencode", { files: {} });
  const chat = await place.open("opencode");
  await chat.prompt("Plan.", [chat.tools.shell('plankeep new Alpha --phase "Work: one"'), calls(chat, 1)]);
  place.plankeep(["new", "Beta", "--phase", "Work: one"]);
  await chat.clear();
  expect((await chat.prompt("Go on.")).main[0].text).toContain("Goal: Alpha");
});

test("a five-phase task takes one call to set up and one per phase", async () => {
  const place = installedFor("claude-code", { files: {} });
  const chat = await place.open("claude-code", { approved: false });
  const phases = [1, 2, 3, 4, 5];
  await chat.prompt("Do it.", [
    chat.tools.shell(
      `plankeep new "Five steps" ${phases.map((phase) => `--phase "Step ${phase}: a; b"`).join(" ")}`,
    ),
    phases.map((phase) => chat.tools.shell(`plankeep done ${phase} --note "Result ${phase}"`)),
  ]);
  expect(JSON.parse(place.plankeep(["status", "--json"]).stdout)).toMatchObject({
    current: null,
    finished: true,
  });
  expect(place.read("progress.md").match(/Result \d/g)).toHaveLength(5);
});
