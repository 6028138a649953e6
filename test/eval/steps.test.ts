import { expect, test } from "vitest";
import { exists, lab, passRates } from "./lab.ts";

const uses = (...tool_uses) => `use ${JSON.stringify({ total_tokens: 10, tool_uses })}`;

test("a command is given each prompt in turn, and told of the break before it", () => {
  const steps = [{ do: "compact" }, { run: "mv a b" }, `all say last\nall ${uses({ tool: "late" })}`];
  const checks = [
    exists("b"),
    { type: "reply_matches", pattern: "^last$" },
    { type: "tool_used", tool: "early" },
    { type: "tool_used", tool: "early", from_step: 2, not: true },
  ];
  const { evaluate, calls, report } = lab(
    [{ prompt: `all write a\nall ${uses({ tool: "early" })}`, steps, checks }],
    {
      suite: { arms: { whole: { skill: false, uninterrupted: true } } },
    },
  );
  evaluate();

  const told = (arm) =>
    calls().flatMap(({ env }) =>
      env.PLANKEEP_EVAL_ARM === arm ? [[env.PLANKEEP_EVAL_STEP, env.PLANKEEP_EVAL_AFTER]] : [],
    );
  expect(told("with_skill")).toEqual([
    ["1", undefined],
    ["4", "compact"],
  ]);
  expect(told("whole")).toEqual([
    ["1", undefined],
    ["4", undefined],
  ]);
  expect(passRates(report())).toEqual({ with_skill: 1, without_skill: 1, whole: 1 });
  expect(report().spent.tokens).toBe(60);
});

test("a run stops at the step that fails, and names it", () => {
  const { evaluate, calls } = lab([
    { prompt: "Go.", steps: ["with_skill crash", { run: "exit 4" }, "More."] },
  ]);
  const { stderr } = evaluate();
  expect(stderr).toContain("with_skill, run 1: failed: Step 2: Exited with 3. It broke.");
  expect(stderr).toContain("without_skill, run 1: failed: Step 3: Exited with 4.");
  expect(calls()).toHaveLength(4);
});

test("the grader sees every prompt, call and result, and a long one hides no other", () => {
  const long = uses({ tool: "Read", input: "big", result: "x".repeat(100_000) });
  const steps = [{ do: "clear" }, `all ${uses({ tool: "Bash", input: "npm test", result: "3 passed" })}`];
  const { evaluate, calls } = lab([{ prompt: `all ${long}`, steps, expectations: ["It runs the tests."] }]);
  evaluate();

  const { prompt } = calls().find(({ role }) => role === "grader");
  expect(prompt).toContain("Step 2: [the conversation is cleared]");
  expect(prompt).toMatch(
    /Called Read: "big"\nResult: x+… .*Step 3\n\nCalled Bash: "npm test"\nResult: 3 passed/s,
  );
});

test("a grader is told when calls were not recorded", () => {
  const { evaluate, calls } = lab([{ prompt: "Go.", expectations: ["It runs the tests."] }]);
  evaluate();
  expect(calls().find(({ role }) => role === "grader").prompt).toContain("tool calls were not recorded");
});

test("a skill that never loaded is reported", () => {
  const prompts = [
    `all ${uses({ tool: "Skill", input: { skill: "be-thorough" } })}`,
    `all ${uses({ tool: "shell", input: "cat ~/.agents/skills/be-thorough/SKILL.md" })}`,
    `/be-thorough now\nall ${uses()}`,
    `all ${uses({ tool: "shell", input: "echo be-thorough" })}`,
    "No calls are reported.",
  ];
  expect(lab(prompts.map((prompt) => ({ prompt }))).evaluate().stdout).toContain(
    "The skill never loaded in 1 of 4 runs of with_skill.",
  );
  expect(lab([{ prompt: prompts[3] }]).evaluate().stdout).toMatch(
    /^be-thorough .*though no run loaded the skill/,
  );
});
