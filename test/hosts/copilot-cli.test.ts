import { expect, test } from "vitest";
import { GOAL, MARKED_PLAN, MARKER, PLAN } from "../sample.ts";
import { scratch } from "../scratch.ts";
import player from "./players/copilot-cli.ts";

async function repeatsAfter(act) {
  const project = scratch({ "task_plan.md": PLAN });
  const host = player(project, "first");
  await act(host);
  project.write({ "task_plan.md": MARKED_PLAN });
  const heard = await host.shell("ls");
  expect(heard).toContain(GOAL);
  return heard.includes(MARKER);
}

test.each([
  ["an empty log", [], true],
  ["only its opening", ["session.start"], true],
  ["a past, as a fork has", ["session.start", "user.message", "session.resume"], false],
  ["prompts from before the install", ["session.start", "user.message"], false],
  ["no folder", undefined, false],
])("a session with %s", async (_, past, isClean) => {
  const begin = async (host) => {
    if (past) await host.start(...past);
    await host.heard("userPromptSubmitted", { prompt: "Go on." });
  };
  expect(await repeatsAfter(begin)).toBe(isClean);
});

test.each([
  ["a local call", (agent) => agent.shell("ls"), true],
  ["a web call", (agent) => agent.web(), false],
  [
    "a patch",
    (agent) => agent.call("apply_patch", "*** Begin Patch\n*** Add File: a.js\n+1\n*** End Patch"),
    true,
  ],
])("%s by a subagent's subagent counts for the conversation", async (_, act, isClean) => {
  const delegate = async (host) => {
    await host.start();
    await host.prompt("Go on.");
    const outer = host.subagent("outer");
    const inner = outer.subagent("inner");
    for (const agent of [outer, inner]) expect(await agent.prompt("An errand.")).toContain(GOAL);
    await act(inner);
    await inner.stop();
  };
  expect(await repeatsAfter(delegate)).toBe(isClean);
});
