// What is peculiar to Gemini CLI, Copilot CLI and Pi.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GOAL, MARKER } from "../sample.ts";
import { commandIn, installedFor } from "./installed.ts";

const RULE = "Keep the old endpoint working.";

test.each(["dist", "."])("copilot-cli runs its calls with %s of our copy deleted", async (part) => {
  const place = installedFor("copilot-cli");
  rmSync(join(place.home, ".local/share/plankeep", part), { recursive: true });
  const chat = await place.open("copilot-cli");
  const { main } = await chat.prompt("Carry on.", [chat.tools.shell("echo product=$((6 * 7))")]);
  expect(main[1].latest).toContain("product=42");
  expect(main[1].text).not.toContain(GOAL);
});

test.each([
  ["gemini-cli", "/plankeep-rule", "word for word"],
  ["copilot-cli", "/plankeep", "plankeep"],
  ["pi", "/plankeep-rule", "word for word"],
])("%s has the skill, and what follows %s is the user's words", async (driver, command, expansion) => {
  const place = installedFor(driver);
  const chat = await place.open(driver);
  const note = (text) => chat.tools.shell(`${commandIn(place, driver)} note rule "${text}"`);
  const { main } = await chat.prompt(`${command} ${RULE}`, [chat.tools.web(), note(RULE), note(MARKER)]);
  expect(JSON.stringify(main[0].body)).toContain("files that outlast the context");
  expect(main[0].messages.at(-1).text + main[0].messages.at(-2).text).toContain(expansion);
  const { stdout } = place.plankeep(["recite"]);
  expect(stdout).toContain(RULE);
  expect(stdout).not.toContain(MARKER);
});

test("gemini-cli's policy allows no other command, through verify or chained on", async () => {
  const place = installedFor("gemini-cli");
  const chat = await place.open("gemini-cli", { approved: false });
  const run = (args) => chat.tools.shell(`${commandIn(place, "gemini-cli")} ${args}`);
  await chat.prompt("Carry on.", [run("verify -- touch ran"), run("status && touch ran"), run("done 2.1")]);
  expect(() => place.read("ran")).toThrow("ENOENT");
  expect(place.read("task_plan.md")).toContain("[x] Handle quotes");
});

test("pi is briefed at the prompt after a manual compaction, which starts no turn", async () => {
  const chat = await installedFor("pi").open("pi");
  await chat.prompt("Carry on.", [chat.tools.shell("exit 3")]);
  expect((await chat.compact()).main).toEqual([]);
  expect((await chat.prompt("Go on.")).main[0].latest).toContain("Still failing: exit 3");
});
