import { describe, expect, test } from "vitest";
import { PLAN } from "../sample.ts";
import { calls, commandIn, installedFor } from "./installed.ts";

const nudges = ({ main }) => main.filter(({ latest }) => latest.includes("the plan has work left")).length;
const GATED = { files: { "task_plan.md": PLAN, ".mode": "gate\n" } };

async function gated(driver) {
  const place = installedFor(driver, GATED);
  const chat = await place.open(driver);
  return { place, chat, run: (args) => chat.tools.shell(`${commandIn(place, driver)} ${args}`) };
}

describe.each(["claude-code", "codex", "opencode", "kilo", "codebuddy", "opencode-run", "kilo-run"])(
  "%s",
  (driver) => {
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
  },
);

describe.each(["claude-code", "codex", "opencode"])("%s", (driver) => {
  test("the gate yields to no progress, a blocker, a provider error and an interrupt", async () => {
    const { chat, run } = await gated(driver);
    const nudgesIn = async (steps) => nudges(await chat.prompt("Work.", steps));

    expect(await nudgesIn([run("start 2.1"), "Pausing.", "Still pausing."])).toBe(1);
    expect(await nudgesIn([run("done 2.1"), { error: 400 }])).toBe(0);
    const interrupt = async () => {
      await chat.interrupt();
      await new Promise((resolve) => setTimeout(resolve, 1000));
    };
    expect(await nudgesIn([run("reopen 2.1"), interrupt])).toBe(0);
    expect(await nudgesIn([run("block 2.2 needs a sample"), "I need a sample."])).toBe(0);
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

  test("two conversations in one project each keep their own plan", async () => {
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
  });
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
