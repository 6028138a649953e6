import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { afterEach, expect, test, vi } from "vitest";
import { digest } from "../../src/recite/digest.ts";
import { GOAL, PLAN } from "../sample.ts";
import { scratch, writeFiles } from "../scratch.ts";
import { conversationIn, gitIn, stateFiles } from "./conversation.ts";

vi.mock("../../src/recite/digest.ts", { spy: true });
afterEach(() => vi.clearAllMocks());

/** Gives a way to hear the digest, once the plan's files have settled. */
async function listenerIn(project, words) {
  const agent = await conversationIn(project).begin(words);
  async function hear() {
    await setTimeout(20);
    return (await agent.start("resume")).context;
  }
  return { agent, hear };
}

test("an unchanged digest is not worded again", async () => {
  const { hear } = await listenerIn(scratch({ "task_plan.md": PLAN }));
  const first = await hear();
  vi.clearAllMocks();
  expect(first).toContain(GOAL);
  expect(await hear()).toBe(first);
  expect(digest).not.toHaveBeenCalled();
});

test("a kept digest that is damaged is worded again", async () => {
  const project = scratch({ "task_plan.md": PLAN });
  const { hear } = await listenerIn(project);
  const first = await hear();
  const file = stateFiles(project).find((path) => path.endsWith("digest"));
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), text: {} }));
  expect(await hear()).toBe(first);
});

test("it follows an edit, another plan and another branch", async () => {
  const project = scratch({});
  const git = gitIn(project);
  git("init -b main", "commit --allow-empty -m first");
  project.run(["new", GOAL, "--phase", "Read: Parse dates"]);
  const { hear } = await listenerIn(project);
  const [, path] = /Plan on file: (\S+)/.exec(await hear());

  writeFiles(project.root, {
    [path]: project.read(path).replace("Parse dates", "Parse times <!-- held -->"),
  });
  expect(await hear()).toContain("Held: 1 (1.1)");
  git("checkout -b side");
  expect(await hear()).toContain("another branch");
  writeFiles(project.root, { ".planning/other/task_plan.md": PLAN });
  expect(await hear()).toContain("--plan");
});

test("a pass goes stale in it while the plan stays the same", async () => {
  const project = scratch({ "a.js": "1" });
  project.run(["new", GOAL, "--phase", "Read: Parse dates", "--check", "node -e 0"]);
  project.run(["verify", "--", "node", "-e", "0"], { env: { PATH: process.env.PATH } });
  const { hear } = await listenerIn(project);
  expect(await hear()).toContain("(passed)");
  writeFiles(project.root, { "a.js": "22" });
  expect(await hear()).toContain("(stale)");
});

test.each([[[]], [["--plan", "root"]]])("forget %j erases a request that it quotes", async (options) => {
  const project = scratch({ "task_plan.md": PLAN.replace(GOAL, "$& <!-- held -->") });
  const { agent, hear } = await listenerIn(project, "Import the ledger");
  await agent.plankeep("done", "2.1");
  expect(await hear()).toContain("Import the ledger");
  project.run(["forget", ...options]);
  const kept = stateFiles(project).map((file) => readFileSync(file, "utf8"));
  expect(kept.join()).not.toContain("as the user asked");
  expect(await hear()).not.toContain("Import the ledger");
});
