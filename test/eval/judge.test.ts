import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { lab, passRates } from "./lab.ts";

test("a model grades prose expectations, and is asked again when it gives no verdict", () => {
  const { evaluate, signal, log, calls, report, json } = lab([
    { name: "t", prompt: "with_skill say excellent", assertions: ["It is good."] },
  ]);
  signal("mute");
  expect(evaluate()).toMatchObject({ status: 1, stderr: expect.stringContaining("2 runs await a judge") });
  rmSync(`${log}.mute`);

  expect(evaluate().status).toBe(0);
  expect(calls().filter(({ role }) => !role)).toHaveLength(2);
  expect(passRates(report())).toEqual({ with_skill: 1, without_skill: 0 });
  expect(json("out/eval-1-t/with_skill/run-1/grading.json").expectations).toEqual([
    { text: "It is good.", passed: true, evidence: "Read the reply." },
  ]);
});

test("both orders are judged, a flip is a tie, a failed run loses, and only judged wins are explained", () => {
  const prompts = [
    "with_skill say excellent",
    "without_skill say excellent",
    "all say same",
    "without_skill crash",
  ];
  const { evaluate, report, calls } = lab(prompts.map((prompt) => ({ prompt })));
  expect(evaluate("--compare").status).toBe(0);

  const [comparison] = report().comparisons;
  expect(comparison).toMatchObject({ arm: "without_skill", wins: 2, losses: 1, ties: 1, flips: 1 });
  expect(comparison.pairs.map(({ winner, explanation }) => [winner, explanation?.changes])).toEqual([
    ["with_skill", ["Keep it short."]],
    ["without_skill", ["Keep it short."]],
    ["tie", undefined],
    ["with_skill", undefined],
  ]);
  expect(calls().filter(({ role }) => role === "comparator")).toHaveLength(6);
  expect(calls().find(({ role }) => role === "analyzer").prompt).toContain("## Method\nTry.");
});

test("nothing that a grader or comparator gets names an arm or the skill", () => {
  const prompt = "all boast\nall write telltale.md plan-text\nall write work.txt ````";
  const { evaluate, calls } = lab([{ prompt, expectations: ["It is good."] }], {
    suite: { blind: { omit: ["tell*"] } },
  });
  evaluate("--compare");

  const judges = calls().filter(({ role }) => role);
  expect(judges).toHaveLength(4);
  for (const { role, prompt: asked, cwd, env } of judges) {
    const shown = asked.replace(prompt, "");
    expect(JSON.stringify([shown, cwd, env])).not.toMatch(/with(out)?_skill|be-thorough/);
    expect(shown).toContain("`````\n````\n`````");
    expect(shown.includes("telltale")).toBe(role === "grader");
  }
});
