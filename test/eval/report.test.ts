import { readdirSync } from "node:fs";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { exists, lab } from "./lab.ts";

test("the folders follow skill-creator's layout, with the subject and the baseline sorted first", () => {
  const prompt = 'with_skill write a\nall use {"total_tokens": 5000, "duration_ms": 2500, "tool_calls": 3}';
  const { evaluate, json, root } = lab([{ name: "My Task!", prompt, checks: [exists("a")] }]);
  evaluate("--arm", "old_skill=skill");

  const task = "out/eval-1-my-task";
  expect(readdirSync(`${root}/${task}`).sort()).toEqual([
    "eval_metadata.json",
    "with_skill",
    "without_skill",
    "x_old_skill",
  ]);
  expect(json(`${task}/with_skill/eval_metadata.json`)).toEqual({
    eval_id: 1,
    eval_name: "My Task!",
    prompt,
    assertions: ["a exists"],
  });
  expect(readdirSync(`${root}/${task}/with_skill/run-1/outputs`).sort()).toEqual(["_reply.md", "a"]);
  expect(json(`${task}/with_skill/run-1/timing.json`)).toEqual({
    total_tokens: 5000,
    duration_ms: 2500,
    total_duration_seconds: 2.5,
  });
  expect(json(`${task}/with_skill/run-1/grading.json`)).toEqual({
    expectations: [{ text: "a exists", passed: true, evidence: "Found a." }],
    summary: { passed: 1, failed: 0, total: 1, pass_rate: 1 },
    execution_metrics: { total_tool_calls: 3, errors_encountered: 0 },
  });
  expect(json("out/benchmark.json").run_summary.delta).toEqual({
    pass_rate: "+1.00",
    time_seconds: "+0.0",
    tokens: "+0",
  });
});

test("a suite's text stays text in Markdown, JUnit and the terminal", () => {
  const text = "<b>a</b> | *b* [c](d) `e` _f_ &amp; www.example.com";
  const { evaluate, read } = lab([
    { name: "red\u001b[31m", prompt: "all say hi", checks: [{ ...exists("a"), text }] },
  ]);
  const { stdout, stderr } = evaluate();

  expect(stdout + stderr).not.toContain("\u001b");
  const markdown = new MarkdownIt({ html: true, linkify: true });
  expect(markdown.render(read("out/report.md"))).toContain(`<td>${markdown.utils.escapeHtml(text)}</td>`);
  for (const unsafe of ["<b>", "\u001b"]) expect(read("out/junit.xml")).not.toContain(unsafe);
  expect(read("out/junit.xml")).toMatch(
    /"with_skill" tests="1" failures="1".*"without_skill" tests="1" failures="0"/s,
  );
});

const task = (prompt) => ({ prompt, checks: [exists("a"), exists("b")] });
const [BOTH, ONE] = ["write a\nwith_skill write b", "write a"].map((orders) => `with_skill ${orders}`);

test.each([
  [
    [BOTH, BOTH, BOTH, ONE].map(task),
    "be-thorough did better than no skill: it passed 88% against 0% (+87.5 points, 95% interval +47.7 to +100.0, over 4 tasks).",
  ],
  [
    [BOTH, BOTH, BOTH, ONE].map((prompt) => task(prompt.replaceAll("with_", "without_"))),
    "be-thorough did worse than no skill: it passed 0% against 88% (-87.5 points, 95% interval -100.0 to -47.7, over 4 tasks).",
  ],
  [
    [BOTH, "Nothing."].map(task),
    "be-thorough cannot be told apart from no skill: it passed 50% against 0% (+50.0 points, 95% interval -100.0 to +100.0, over 2 tasks).",
  ],
  [
    [task(BOTH)],
    "be-thorough cannot be told apart from no skill: it passed 100% against 0% (+100.0 points on one task, too few for an interval).",
  ],
  [[task("without_skill crash")], "No verdict on be-thorough: every run of without_skill failed."],
])("the verdict claims what the figures bear: %#", (tasks, sentence) => {
  const { evaluate, report } = lab(tasks);
  expect(evaluate().stdout.split("\n")[0]).toBe(sentence);
  expect(report().verdict).toBe(sentence);
});

test("the verdict is on the primary comparison, and each tag has its own difference", () => {
  const tasks = [{ ...task(BOTH), tags: ["hard"] }, task("notes write a")];
  const { evaluate, read } = lab(tasks, { suite: { primary: "notes", arms: { notes: { skill: false } } } });
  expect(evaluate().stdout).toMatch(
    /^be-thorough cannot be told apart from notes: it passed 50% against 25%/,
  );
  expect(read("out/report.md")).toContain("| with_skill vs notes | tasks tagged hard, points | +100.0 |");
});

test("an assertion that nobody has graded, or whose runs crashed, is not said never to pass", () => {
  const { evaluate, signal, read, report } = lab([
    { prompt: "all write a", checks: [exists("a")], expectations: ["It is good."] },
    { prompt: "all crash", checks: [exists("b")] },
  ]);
  signal("mute");
  evaluate();
  expect(read("out/report.md")).toContain("| It is good. | – | – | not graded yet |");
  expect(read("out/report.md")).not.toContain("never passes");
  expect(report().verdict).toBe("No verdict on be-thorough yet: the results are incomplete.");
});
