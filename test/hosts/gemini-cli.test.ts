import { describe, expect, test } from "vitest";
import { GOAL, MARKED_PLAN, MARKER, PLAN } from "../sample.ts";
import { scratch } from "../scratch.ts";
import player from "./players/gemini-cli.ts";

const WORDS = "Leave the public API alone.";
const [ROOMY, FULL] = [1000, 600_000];

async function begin(prompt = WORDS) {
  const project = scratch({ "task_plan.md": PLAN });
  const host = player(project, "first");
  await host.start();
  await host.prompt(prompt);
  return { project, host };
}

describe("compaction", () => {
  test.each([
    ["is foreseen, and then not told again", [FULL, "summary"], [true, false]],
    ["is told afterwards under a lower threshold", [ROOMY, "summary"], [false, true]],
    ["is told again under a higher one", [FULL, FULL, "summary"], [true, false, true]],
    ["is foreseen each time", [FULL, "summary", ROOMY, FULL], [true, false, false, true]],
  ])("%s", async (_, steps, briefed) => {
    const { host } = await begin();
    const heard = [];
    for (const step of steps) {
      await (step === "summary" ? host.compact() : host.replied(step));
      heard.push((await host.shell("ls")).includes(WORDS));
    }
    expect(heard).toEqual(briefed);
  });

  test("waits for a result that can carry the brief", async () => {
    const { host } = await begin();
    await host.compact();
    expect(await host.call("read_file", { file_path: "gone" }, { error: { message: "Not found" } })).toBe("");
    expect(await host.shell("ls")).toContain(WORDS);
  });
});

test.each([
  ["another hook's text", `<hook_context>${MARKER}</hook_context>\n\n${WORDS}`],
  ["a mentioned file", `${WORDS}\n--- Content from referenced files ---\nContent from @a.md:\n${MARKER}`],
  [
    "our command's template",
    `<plankeep-command>\n${MARKER}\n<arguments>${WORDS}</arguments>\n</plankeep-command>`,
  ],
])("%s is not among the user's words", async (_, prompt) => {
  const { host } = await begin(prompt);
  await host.compact();
  const brief = await host.shell("ls");
  expect(brief).toContain(WORDS);
  expect(brief).not.toContain(MARKER);
});

test.each([
  ["another tool's command", "/review the parser"],
  ["another stop hook's reason", null],
])("%s is not among the user's words, and a typed correction is", async (_, typed) => {
  const { host } = await begin("Go on.");
  await host.prompt(MARKER, typed);
  await host.web();
  await host.prompt(WORDS);
  await host.compact();
  const brief = await host.shell("ls");
  expect(brief).toContain(`- Go on.\n${typed ? `- ${typed}\n` : ""}- ${WORDS}`);
  expect(brief).not.toContain(MARKER);
});

test.each([
  ["generalist", true],
  ["browser_agent", false],
])("what follows the agent %s is repeated: %s", async (agent_name, isRepeated) => {
  const { project, host } = await begin();
  await host.call("invoke_agent", { agent_name });
  project.write({ "task_plan.md": MARKED_PLAN });
  const heard = await host.shell("ls");
  expect(heard).toContain(GOAL);
  expect(heard.includes(MARKER)).toBe(isRepeated);
});
