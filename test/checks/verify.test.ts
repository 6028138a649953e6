import { join } from "node:path";
import { expect, test } from "vitest";
import { isRunOf } from "../../src/plan/checks/run.ts";
import { repository } from "./project.ts";

const CHECK = ["node", "check.js"];

function planWith(lines, script = "") {
  const made = repository({
    "check.js": script,
    "task_plan.md": `# Ship\n\n## Phase 1: Build\n- [ ] Write it\n${lines.map((line) => `- **Check:** ${line}\n`).join("")}`,
  });
  return {
    ...made,
    verify: (args = CHECK, options = {}) => made.run(["verify", "--", ...args], options),
    refusal: () => made.run(["done", "1"]).stderr,
    editPlan: (from, to) => made.write({ "task_plan.md": made.read("task_plan.md").replace(from, to) }),
    isUnverified: () => JSON.parse(made.run(["status", "--json"]).stdout).phases[0].unverified,
  };
}

const lastLine = ({ stdout }) => stdout.trimEnd().split("\n").at(-1);

test.each([
  ["", 0, "The check of phase 1 passed."],
  ["process.exit(3)", 1, "The check of phase 1 failed (exit 3)."],
  ["fs.writeFileSync('out.txt', '')", 1, "The check of phase 1 is stale: files changed while it ran."],
])("the verdict is the last line: %s", (script, status, verdict) => {
  const run = planWith(["`node check.js`"], `const fs = require('fs'); ${script}`).verify();
  expect([run.status, lastLine(run)]).toEqual([status, verdict]);
});

test("a check that writes a file names it, and passes once that file is settled", () => {
  const { verify, refusal } = planWith(["`node check.js`"], "require('fs').writeFileSync('out.txt', '')");
  expect(verify().stdout).toContain("Changed: out.txt.");
  expect(refusal()).toContain("changed");
  expect(verify().status).toBe(0);
  expect(refusal()).toBe("");
});

test("a check runs in the project's root from any folder, and says so", () => {
  const { root, write, verify } = planWith(["`node check.js`"], "process.exit(1)");
  write({ "pkg/check.js": "" });
  expect(lastLine(verify(CHECK, { cwd: join(root, "pkg") }))).toBe(
    "The check of phase 1, run in the project's root, failed (exit 1).",
  );
});

test("every check of a phase must pass, and the refusal names the one that has not", () => {
  const { verify, refusal } = planWith(["`node check.js`", "`node -v`"]);
  verify();
  expect(refusal()).toContain("plankeep verify -- node -v");
  verify(["node", "-v"]);
  expect(refusal()).toBe("");
});

test("a reworded check does not keep its pass, even once the phase has closed", () => {
  const { verify, refusal, editPlan, isUnverified } = planWith(["`node check.js`"]);
  verify();
  expect(refusal()).toBe("");
  editPlan("check.js", "other.js");
  expect(isUnverified()).toBe(true);
  expect(refusal()).toContain("has not been run");
});

test("later work takes nothing from a closed phase, until it is reopened", () => {
  const { verify, refusal, write, run, editPlan, isUnverified } = planWith(["`node check.js`"]);
  verify();
  expect(refusal()).toBe("");
  write({ "later.js": "" });
  expect(isUnverified()).toBe(false);
  run(["reopen", "1.1"]);
  editPlan("[ ]", "[x]");
  editPlan(/in_progress|pending/, "complete");
  expect(isUnverified()).toBe(true);
});

test("a tick by hand stands on a fresh pass, and not on a stale one", () => {
  const { verify, write, editPlan, isUnverified } = planWith(["`node check.js`"]);
  verify();
  editPlan("[ ]", "[x]");
  expect(isUnverified()).toBe(false);
  write({ "later.js": "" });
  expect(isUnverified()).toBe(true);
  verify();
  write({ "still-later.js": "" });
  expect(isUnverified()).toBe(false);
});

test("a pass that 0.1.0 recorded closes nothing new, and keeps closed what it closed", () => {
  const { refusal, editPlan, isUnverified } = planWith([
    "`node check.js` (passed 2099-01-04T09:00:00.123Z, 1 file)",
  ]);
  expect(refusal()).toContain("plankeep verify -- node check.js");
  editPlan("[ ]", "[x]");
  expect(isUnverified()).toBe(false);
});

test("a secret in a check is neither logged nor printed", () => {
  const { verify, refusal, run, read } = planWith(["`node check.js --token 'open sesame'`"]);
  const printed = [
    refusal(),
    verify(["node", "other.js"]).stderr,
    verify([...CHECK, "--token", "open sesame"]).stdout,
    run(["status"]).stdout,
  ];
  expect(read("progress.md")).toContain("passed. `node check.js --token");
  expect([...printed, read("progress.md")].join()).not.toContain("sesame");
});

test.each([
  [`grep "a b" f`, ["grep", "a b", "f"], true],
  [`grep "a b" f`, ["bash", "-lc", "grep 'a b' f"], true],
  [".\\test.bat x", [".\\test.bat", "x"], true],
  ["make && make test", ["sh", "-c", "make && make test"], true],
  [`grep "a b" f`, ["grep", "a", "b", "f"], false],
  ["echo a && false", ["sh", "-c", "echo 'a && false'"], false],
  ["echo a && false", ["echo", "a", "&&", "false"], false],
  ["CI=1 make", ["make"], false],
  ["! grep a f", ["grep", "a", "f"], false],
])("`%s` is run by %j: %s", (command, args, expected) => {
  expect(isRunOf(command, args)).toBe(expected);
});
