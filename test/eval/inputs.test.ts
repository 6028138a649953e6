import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { exists, lab, passRates, SKILL } from "./lab.ts";

const PLUGIN = {
  "plug/.claude-plugin/plugin.json": '{"name": "plug"}',
  "plug/skills/inner/SKILL.md": "Inner.",
};

describe("the baseline is never handed the skill", () => {
  const files = {
    "skill/SKILL.md": `${SKILL}See guide.md.\n`,
    "skill/guide.md": "Guide.",
    "skill/scripts/fill.py": "print()",
    "skill/samples/in.csv": "a,b",
    "copies/SKILL.md": `${SKILL}See guide.md.\n`,
  };

  test.each([
    [{ files: ["SKILL.md"] }, "SKILL.md"],
    [{ files: ["skill/SKILL.md"] }, "skill/SKILL.md"],
    [{ files: ["copies/SKILL.md"] }, "copies/SKILL.md"],
    [{ files: ["guide.md"] }, "guide.md"],
    [{ files: ["scripts"] }, "scripts/fill.py"],
    [{ folders: ["skill"] }, "SKILL.md"],
  ])("%j", (listed, path) => {
    const { evaluate, report, calls } = lab([{ prompt: "Go.", ...listed, checks: [exists(path)] }], {
      files,
    });
    expect(evaluate().stderr).toContain("Warning: Kept from arms without the skill");
    expect(passRates(report())).toEqual({ with_skill: 1, without_skill: 0 });
    expect(calls().find(({ arm }) => arm === "without_skill").prompt).toBe("Go.");
  });

  test("but gets inputs that lie in the skill's folder, and another version gets its own text", () => {
    const checks = [exists("samples/in.csv"), { type: "file_matches", path: "SKILL.md", pattern: "^Old" }];
    const { evaluate, report } = lab([{ prompt: "Go.", files: ["samples/in.csv", "SKILL.md"], checks }], {
      files: { ...files, "old/SKILL.md": "Old." },
    });
    evaluate("--arm", "old_skill=old");
    expect(passRates(report())).toEqual({ with_skill: 0.5, without_skill: 0.5, old_skill: 1 });
  });
});

test("an arm is a plugin, a skill or a set of files, with commands of its own", () => {
  const checks = [exists("NOTES.md"), { type: "command", run: "own" }, { type: "command", run: "common" }];
  const suite = {
    programs: { common: "empty.mjs" },
    arms: { with_skill: { commands: { own: "empty.mjs" } }, rival: { given: true } },
  };
  const { evaluate, report, calls } = lab([{ prompt: "Go.", checks }], {
    suite,
    files: { ...PLUGIN, "notes/NOTES.md": "", "empty.mjs": "" },
  });
  expect(evaluate()).toMatchObject({ status: 2, stderr: expect.stringContaining("--arm rival=DIR") });
  evaluate("--arm", "rival=plug", "--arm", "notes=files:notes");

  const passed = report().tasks[0].assertions.map(({ counts }) =>
    counts.flatMap((c) => (c.passed ? c.arm : [])),
  );
  expect(passed).toEqual([["notes"], ["with_skill"], ["with_skill", "without_skill", "rival", "notes"]]);
  const given = calls().map(({ arm, env }) => [arm, [!!env.PLANKEEP_EVAL_SKILL, !!env.PLANKEEP_EVAL_PLUGIN]]);
  expect(Object.fromEntries(given)).toEqual({
    with_skill: [true, false],
    without_skill: [false, false],
    rival: [false, true],
    notes: [false, false],
  });
});

describe("before any run", () => {
  const task = { prompt: "Go.", checks: [exists("a")] };

  test.each([
    [{ check: [] }, {}, 'evals.0.check: Unknown key. Did you mean "checks"?'],
    [{ Checks: [] }, {}, 'Did you mean "checks"?'],
    [{ expectation: "Good." }, {}, 'Did you mean "expectations"?'],
    [{ asserts: [] }, {}, 'Did you mean "assertions"?'],
    [{ fiels: [] }, {}, 'Did you mean "files"?'],
    [{}, { arm: {} }, 'arm: Unknown key. Did you mean "arms"?'],
    [{ checks: [] }, {}, "nothing to assert"],
    [{ steps: [{ do: "compress" }] }, {}, "evals.0.steps.0"],
    [{ checks: [{ type: "tool_used", from_step: 2 }] }, {}, "past the last step"],
    [{}, { primary: "notes" }, 'no arm "notes"'],
    [{}, { arms: { other: { plugin: "skill" } } }, "is no plugin"],
  ])("%j %j is refused", (fields, suite, message) => {
    const { evaluate, calls } = lab([{ ...task, ...fields }], { suite });
    expect(evaluate().stderr).toContain(message);
    expect(calls()).toEqual([]);
  });

  test("a runner is refused what it cannot do", () => {
    const refusal = (fields, ...flags) =>
      lab([{ ...task, ...fields }], { files: PLUGIN }).handOff(...flags).stderr;
    expect(refusal({ steps: ["More."] })).toContain("cannot follow the steps");
    expect(refusal({}, "--arm", "rival=plug")).toContain("cannot load the plugin of rival");
    expect(refusal({ checks: [{ type: "tool_used" }] })).toContain("nothing to assert");
    expect(refusal({}, "--max-summary", "9")).toContain("do not apply to handoff");
  });

  test("other tools' keys and a task with nothing to assert get a warning", () => {
    const { evaluate } = lab([
      { ...task, category: "a", skills: [] },
      { prompt: "Go.", checks: [] },
    ]);
    expect(evaluate().stderr).toMatch(
      /^Warning: .*"category", "skills".\nWarning: task-2 has nothing to assert/,
    );
  });
});

test("a suite may be a script, and its setup prepares every arm", () => {
  const suite = {
    setup: ["node", "-e", "fs.writeFileSync(process.argv[1], '')", "{task}.txt"],
    evals: [{ id: 1, name: "one", prompt: "Go.", checks: [exists("one.txt")] }],
  };
  const files = {
    "good.mjs": `console.log(JSON.stringify(${JSON.stringify(suite)}))`,
    "bad.mjs": "throw 'Oops'",
  };
  const { args, run, report, root } = lab([], { files });
  expect(run(args().with(2, "bad.mjs")).stderr).toMatch(/did not print a suite.*Oops/s);
  run(args().with(2, "good.mjs"));
  expect(passRates(report())).toEqual({ with_skill: 1, without_skill: 1 });
  expect(
    JSON.parse(readFileSync(`${root}/out/eval-1-one/with_skill/run-1/run.json`, "utf8")).outputs,
  ).toEqual([]);
});
