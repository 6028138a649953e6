import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { exists, lab, lines, passRates, readPrompt } from "./lab.ts";

function playTask(file) {
  const { text, work, reply } = readPrompt(file);
  const skilled = text.includes("<skill>");
  if (skilled) writeFileSync(join(work, "secret-name"), "");
  writeFileSync(reply, `${skilled ? "excellent" : "poor"}\n\n**Tool calls:** ${skilled ? 4 : 6}\n`);
}

const questionsIn = (batch) =>
  Array.from(readFileSync(batch, "utf8").matchAll(/^- (.*)/gm), ([, file]) => readPrompt(file));

function answer({ text, reply }) {
  const winner = /Attempt A\n\nFinal reply:\n```\nexcellent/.test(text) ? "A" : "B";
  const verdicts = [{ passed: text.includes("excellent"), evidence: "The reply." }];
  writeFileSync(
    reply,
    JSON.stringify({ verdicts, winner, reason: "Better.", why: "The skill.", changes: [] }),
  );
}

test("a whole evaluation goes through prompt files", () => {
  const checks = [exists("secret-name"), { type: "tool_used", tool: "Skill" }];
  const { handOff, run, report, root } = lab(
    ["One.", "Two."].map((prompt) => ({ prompt, checks, expectations: ["Fine."] })),
  );
  const resume = () => run(["eval", "resume", "out"]);

  const tasks = lines(handOff("--compare").stdout);
  expect(tasks).toHaveLength(4);
  for (const file of tasks) {
    expect(file + readPrompt(file).text).not.toMatch(/with(out)?_skill|secret-name|Fine\./);
    expect(readPrompt(file).text).not.toContain(root);
  }
  tasks.slice(1).forEach(playTask);
  expect(lines(resume().stdout)).toEqual([tasks[0]]);
  playTask(tasks[0]);

  const batches = lines(resume().stdout).map(questionsIn);
  expect(batches.map(({ length }) => length).sort()).toEqual([2, 2, 4]);
  for (const pairs of batches.filter(({ length }) => length === 2)) {
    expect(pairs.map(({ text }) => /One|Two/.exec(text)[0]).sort()).toEqual(["One", "Two"]);
  }
  batches.flat().forEach(answer);
  lines(resume().stdout).flatMap(questionsIn).forEach(answer);

  const { status, stdout } = resume();
  expect(status).toBe(0);
  expect(stdout).toMatch(/Left out 4 checks.*hooks.*self-reported/s);
  expect(passRates(report())).toEqual({ with_skill: 1, without_skill: 0 });
  expect(report().comparisons[0]).toMatchObject({ wins: 2, flips: 0 });
  expect(report().differences[0].costs.find(({ cost }) => cost === "toolCalls").difference.mean).toBe(-2);
});

test("measured figures replace self-reported ones, and a run that is given up fails", () => {
  const { handOff, run, report } = lab([{ prompt: "One.", checks: [exists("secret-name")] }]);
  const { status, stdout } = handOff("--json", "--threshold", "0");
  expect(status).toBe(1);
  const file = JSON.parse(stdout).prompts.find((prompt) => readPrompt(prompt).text.includes("<skill>"));
  playTask(file);
  writeFileSync(
    join(dirname(file), "usage.json"),
    '{"total_tokens": 900, "duration_ms": 1500, "tool_calls": 7}',
  );

  expect(run(["eval", "resume", "out", "--give-up"]).status).toBe(0);
  const [subject, baseline] = report().arms;
  expect(subject.costs.flatMap(({ mean }) => mean ?? [])).toEqual([1.5, 900, 7]);
  expect(subject.selfReportedCalls).toBe(false);
  expect(baseline.failedRuns).toBe(1);
});

test("an answer that is not valid is asked for again", () => {
  const { handOff } = lab([{ prompt: "One.", expectations: ["Fine."] }]);
  lines(handOff().stdout).forEach(playTask);
  const [good, bad] = questionsIn(lines(handOff().stdout)[0]);
  answer(good);
  writeFileSync(bad.reply, '{"verdicts": [{"passed": true, "evidence": ""}]}');

  const { stdout, stderr } = handOff();
  expect(stderr).toContain("not a valid answer");
  answer(readPrompt(lines(stdout)[0]));
  expect(handOff().stdout).toContain("Full report");
});
