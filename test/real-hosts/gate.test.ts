import { describe, expect, test } from "vitest";
import { driversThat } from "../rig/index.mjs";
import { PLAN } from "../sample.ts";
import { commandIn, installedFor } from "./installed.ts";

const nudges = ({ main }) => main.filter(({ latest }) => latest.includes("the plan has work left")).length;
const GATED = { "task_plan.md": PLAN, ".mode": "gate\n" };
const CHECKED = {
  "task_plan.md":
    "## Goal\nShip it\n\n### Phase 1: Build\n- [ ] Write it\n- **Check:** `node --check app.js`\n",
  "app.js": "1;\n",
};

async function gated(driver, more) {
  const place = installedFor(driver, { files: { ...GATED, ...more } });
  const chat = await place.open(driver);
  return { place, chat, run: (args) => chat.tools.shell(`${commandIn(place, driver)} ${args}`) };
}

describe.each(driversThat("gate"))("%s", (driver) => {
  test("the gate continues between phases, and lets a finished plan stop", async () => {
    const { chat, run } = await gated(driver);
    const { main } = await chat.prompt("Work.", [
      run("done 2.1"),
      "Pausing.",
      run("done 2"),
      "Pausing.",
      run("done 3"),
      "All done.",
    ]);
    expect(main).toHaveLength(6);
    expect(main[2].latest).toContain("2.2 Handle dates");
    expect(main[4].latest).toContain("3.1 Write the changelog");
  });
});

describe.each(driversThat("interrupt"))("%s", (driver) => {
  test("the gate yields to no progress, a provider error and an interrupt", async () => {
    const { chat, run } = await gated(driver);
    const nudgesIn = async (steps) => nudges(await chat.prompt("Work.", steps));

    expect(await nudgesIn([run("start 2.1"), "Pausing.", "Still pausing."])).toBe(1);
    expect(await nudgesIn([run("done 2.1"), { error: 400 }])).toBe(0);
    // The model never answers, so the interrupt cannot come too late.
    const interrupt = () => new Promise(() => chat.interrupt());
    expect(await nudgesIn([run("reopen 2.1"), interrupt])).toBe(0);
  });
});

describe.each(driversThat("yield"))("%s", (driver) => {
  test("a parked task leaves the gate on for the rest, and it yields once all is parked", async () => {
    const { chat, run } = await gated(driver);
    const { main } = await chat.prompt("Work.", [
      run("block 2.1 needs a sample"),
      "I need a sample.",
      run("block 2.2 needs a sample"),
      run("block 3.1 needs the rest"),
      "Nothing more can be done.",
    ]);
    expect(main).toHaveLength(5);
    expect(main[2].latest).toMatch(/Next: 2.2 Handle dates\nWhen it is done, `.*plankeep"? done 2.2`/);
  });

  test("a hand tick over a stale pass is sent back, with the command that settles it", async () => {
    const { chat, run } = await gated(driver, CHECKED);
    const { shell } = chat.tools;
    const { main } = await chat.prompt("Work.", [
      run("verify -- node --check app.js"),
      shell("echo '2;' >> app.js"),
      shell("sed -i 's/\\[ \\]/[x]/' task_plan.md"),
      "All done.",
      ({ latest }) =>
        shell(/ticked, but its check is stale. Run: (.*app\.js)/.exec(latest)[1].replaceAll("&quot;", '"')),
      "Now it is.",
    ]);
    expect(main).toHaveLength(6);
    expect(nudges({ main })).toBe(1);
  });

  test("the gate yields at its cap", async () => {
    const { chat, run } = await gated(driver);
    const rounds = Array.from({ length: 12 }, (_, round) => [run(`add 3 "Task ${round}"`), "Pausing."]);
    expect(nudges(await chat.prompt("Work.", rounds))).toBe(8);
  });

  test("the gate leaves a bystander alone", async () => {
    const { chat } = await gated(driver);
    expect(
      (await chat.prompt("What is in the plan?", [chat.tools.read("task_plan.md"), "Three phases."])).main,
    ).toHaveLength(2);
  });
});

const GATED_DRIVERS = [...driversThat("yield"), ...driversThat("interrupt")];

describe.each(driversThat("notify").filter((driver) => GATED_DRIVERS.includes(driver)))("%s", (driver) => {
  test.each([
    ["replaces a failing check", "add 1 --check true"],
    ["skips a phase that has a check", "skip 1 --note unneeded"],
  ])("the person is told when the agent %s", async (_, command) => {
    const { place, chat, run } = await gated(driver, { ...CHECKED, "app.js": "(" });
    const { shown } = await chat.prompt("Work.", [run("verify -- node --check app.js"), run(command)]);
    expect(shown).toContain("a check in the plan was replaced or removed");
    expect(place.plankeep(["log"]).stdout).toMatch(/(drops|skip).*node --check app\.js/i);
  });
});
