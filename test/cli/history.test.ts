import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { describe, expect, test } from "vitest";
import { AGENT, project, TWO_PHASES } from "./project.ts";

const tasksOf = ({ phases }) =>
  phases.map(({ tasks }) => tasks.map(({ id, text }) => `${id} ${text}`).join("; "));

function planned(...more) {
  const made = project();
  made.ok([...TWO_PHASES, ...more]);
  return { ...made, logged: () => made.json(["log"]).entries.map(({ text }) => text) };
}

test("edit, move and remove echo and log the old text, and every other id stays", () => {
  const { json, logged } = planned();
  const said = [
    ["edit", "1.1", "draw", "it"],
    ["edit", "goal", "Limit logins"],
    ["move", "review", "--after", "2.1"],
    ["remove", "1", "--note", "designed already"],
  ].map((args) => json(args).summary);
  expect(said).toEqual([
    'Reworded 1.1 "sketch" as 1.1 "draw it".',
    'Reworded the goal "Add limits" as the goal "Limit logins".',
    'Moved 1.2 "review" after 2.1 "store".',
    'Removed phase 1 "Design", 1.1 "draw it".',
  ]);
  expect(logged().slice(1)).toEqual(said.with(3, `${said[3]} designed already`));
  expect(tasksOf(json())).toEqual(["2.1 store; 1.2 review"]);
});

test("an id is not given out again, whether a command or a hand removed its line", () => {
  const { ok, json, read, write } = planned();
  write({ "task_plan.md": read("task_plan.md").replace(/.*review\n/, "") });
  expect(json(["add", "1", "third"]).summary).toBe('Added 1.3 "third".');
  ok(["remove", "1.3", "2"]);
  expect(json(["add", "Design", "fourth", "--phase", "Ship"]).summary).toBe(
    'Added 1.4 "fourth", phase 3 "Ship".',
  );
  ok(["note", "rule", "No new services"]);
  ok(["remove", "R1"]);
  expect(json(["note", "rule", "Keep the API"]).id).toBe("R2");
  expect(ok(["status"])).toContain("Rule R2: Keep the API");
});

test("a change that changes nothing says so, and is not logged", () => {
  const { ok, logged } = planned();
  ok(["done", "1.1"]);
  expect(ok(["done", "1.1"])).toContain("The plan was so already.");
  expect(logged()).toHaveLength(2);
});

test("a decision has its date", () => {
  const { ok, json } = planned();
  ok(["note", "decision", "Use Redis"]);
  expect(json(["search", "redis"]).matches).toMatchObject([
    { id: "D1", at: expect.stringMatching(/^\d{4}-\d\d-\d\d$/) },
  ]);
});

describe("undo", () => {
  test("goes back step by step, notes included, and the log keeps it all", () => {
    const { ok, refused, read, logged } = planned();
    const before = read("task_plan.md");
    for (const args of [
      ["done", "1.1"],
      ["note", "progress", "Halfway"],
      ["note", "finding", "A fact"],
      ["remove", "2"],
    ])
      ok(args);
    expect(ok(["undo"])).toContain('Now pending: phase 2 "Build", 2.1 "store".');
    for (let step = 0; step < 3; step++) ok(["undo"]);
    expect(read("task_plan.md")).toBe(before);
    expect(read("findings.md") + read("progress.md")).not.toMatch(/A fact|Halfway/);
    expect(logged().filter((text) => /^(Undid|Completed)/.test(text))).toHaveLength(5);
    expect(refused(["undo"])).toContain("no change to undo");
  });

  test("refuses after a hand edit, but not after a new mark, which it keeps", () => {
    const { ok, refused, read, write } = planned();
    const before = read("task_plan.md");
    ok(["done", "1.1"]);
    const done = read("task_plan.md");
    write({ "task_plan.md": done.replace("store", "cache") });
    expect(refused(["undo"])).toContain("has been edited since");
    write({ "task_plan.md": done.replace("store", "store <!-- held -->") });
    ok(["undo"]);
    expect(read("task_plan.md")).toBe(before.replace("store", "store <!-- held -->"));
  });

  test("restores UTF-16 and mixed line ends, with no state folder", () => {
    const bytes = Buffer.from("\ufeff# Plän\r\n## Phase 1: A\n- [ ] a\r\n- [ ] b", "utf16le");
    const { ok, root } = project({ "task_plan.md": bytes, file: "" });
    const options = { env: { XDG_STATE_HOME: join(root, "file"), CLAUDECODE: "1" } };
    for (const args of [["remove", "1.1"], ["undo"]]) ok(args, options);
    expect(readFileSync(join(root, "task_plan.md"))).toEqual(bytes);
  });

  test("does not close a phase whose pass has gone stale", () => {
    const { ok, refused, write } = planned("--check", "node -v");
    for (const args of [
      ["verify", "--", "node", "-v"],
      ["done", "2"],
      ["reopen", "2.1"],
    ])
      ok(args);
    write({ "code.js": "changed" });
    expect(refused(["undo"])).toContain("have changed since");
  });
});

test("held text that leaves the plan reaches a clean agent by no echo, log or search, and comes back held", () => {
  const { ok, read } = project({
    "task_plan.md": "# Goal\n## Phase 1: A\n- [ ] 1.1 a\n- [ ] 1.2 MARKER <!-- held -->\n",
  });
  const commands = [
    ["remove", "1.2"],
    ["log"],
    ["search", "marker"],
    ["undo"],
    ["edit", "1.2", "b"],
    ["undo"],
  ];
  const said = commands.map((args) => ok(args, AGENT));
  expect(said.join()).not.toContain("MARKER");
  expect(said[2]).toContain("Held: 1 more");
  expect(read("task_plan.md")).toContain("MARKER <!-- held -->");
  expect(ok(["log"])).toContain('Removed 1.2 "MARKER"');
});

describe("a check", () => {
  test.each([
    ["add 2 --check true", ["true"]],
    ["remove 2 --check false", []],
    ["remove 2", undefined],
    ["skip 2 --note unneeded", ["false"]],
  ])("that `%s` drops is echoed and logged", (line, left) => {
    const { json, logged } = planned("--check", "false");
    const { summary, phases } = json(line.split(" "));
    for (const text of [summary, logged().at(-1)])
      expect(text).toContain('That drops the check "false" of phase 2 "Build".');
    expect(phases[1]?.checks.map(({ command }) => command)).toEqual(left);
  });

  test("can have a second beside it, and the phase waits for both", () => {
    const { ok, refused, json } = planned("--check", "node -v");
    ok(["verify", "--", "node", "-v"]);
    const { summary, phases } = json(["add", "2", "--check", "node -v", "--check", "node -p 1"]);
    expect(summary).toBe('Added the check "node -p 1".');
    expect(phases[1].checks.map(({ verdict }) => verdict)).toEqual(["passed", "not run"]);
    expect(refused(["done", "2"])).toContain("plankeep verify -- node -p 1");
  });

  test("or the gate makes a skip need its reason, and skipped is not done", () => {
    const { ok, refused } = planned("--check", "false");
    expect(refused(["skip", "2"])).toContain('plankeep skip 2 --note "<why>"');
    ok(["skip", "1.1"]);
    ok(["gate", "on"]);
    expect(refused(["skip", "1.2"])).toContain("The gate is on");
    ok(["skip", "2", "--note", "moved to another plan"]);
    expect(ok(["status"])).toMatch(
      /0\/2 phases · 1 skipped[\s\S]*Design 0\/2, 1 skipped\n {4}--- 1\.1 sketch \(skipped\)/,
    );
    expect(ok(["statusline"])).toContain("0/2 Design · 1 skipped");
  });
});

describe("in a file with only positions", () => {
  const PLAN = "# Goal\n## Phase 1: A\n- [ ] a\n## Phase 2: B\n- [ ] b\n- [ ] c\n";
  const SHIFTED = PLAN.replace("- [ ] b", "- [ ] new\n- [ ] b");
  const as = (conversation, env = {}) => ({
    env: { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: conversation, ...env },
  });

  test("an id that shifted is refused once, for the conversation that saw the old one", () => {
    const { ok, refused, write, read } = project({ "task_plan.md": PLAN });
    ok(["status"], as("one"));
    write({ "task_plan.md": SHIFTED });
    ok(["start", "1.1"], as("one"));
    ok(["start", "2.2"], as("two"));
    expect(refused(["done", "2.2"], as("one"))).toContain(
      '2.2 now means other work:\n  2.1 "new"\n  2.2 "b"\n  2.3 "c"',
    );
    expect(read("task_plan.md")).not.toContain("[x]");
    expect(ok(["done", "2.3"], as("one"))).toContain('Completed 2.3 "c"');
  });

  test("what was seen still counts where it was kept as two lists", () => {
    const { ok, refused, write, home } = project({ "task_plan.md": PLAN });
    ok(["status"], as("one"));
    const [record] = globSync("**/positions-*", { cwd: home, dot: true, absolute: true });
    const texts = [3289118412, 3826002220, 3339451269, 3876335077, 3859557458];
    writeFileSync(record, JSON.stringify({ ids: ["1", "1.1", "2", "2.1", "2.2"], texts, format: 2 }));
    write({ "task_plan.md": SHIFTED });
    expect(refused(["done", "2.2"], as("one"))).toContain("2.2 now means other work");
  });

  test("what a hook recited counts as seen, and neither a rewording nor a piece of text is refused", () => {
    const { ok, refused, write, root } = project({ "task_plan.md": PLAN });
    const start = { session_id: "one", cwd: root, hook_event_name: "SessionStart", source: "startup" };
    ok(["hook", "claude-code"], { input: JSON.stringify(start) });
    write({ "task_plan.md": SHIFTED.replace("] a", "] a, reworded") });
    expect(refused(["remove", "2.1"], as("one"))).toContain("now means other work");
    ok(["done", "1.1", "new"], as("one"));
  });
});

test("nothing is written while the plan or its log has conflict markers, or is not valid text", () => {
  const conflict = "<<<<<<< HEAD\n- [x] a\n=======\n- [ ] b\n>>>>>>> side\n";
  const plan = "# Goal\n## Phase 1: A\n- [ ] c\n";
  const conflicted = project({ "task_plan.md": plan + conflict });
  expect(conflicted.ok(["status"])).toContain("line 4 has a merge conflict marker");
  for (const args of [["done", "c"], ["note", "finding", "f"], ["archive"]])
    expect(conflicted.refused(args)).toContain("conflict");
  const { refused, read } = project({
    "task_plan.md": plan,
    "progress.md": conflict,
    "findings.md": Buffer.from("# Notes\n- caf\xe9\n", "latin1"),
  });
  expect(refused(["done", "1.1"])).toContain("progress.md has merge conflict markers");
  expect(refused(["note", "finding", "é"])).toContain("not valid UTF-8");
  expect(read("task_plan.md")).toBe(plan);
});

test("log is in order of time after a merge, and search covers goals, tasks and the log", () => {
  const { ok, json, write } = planned();
  write({
    "progress.md":
      "- 2027-01-02T00:00:00Z second (git: side @1234abc)\n- by hand\n- 2027-01-01T00:00:00Z first limits\n",
  });
  expect(ok(["log"])).toBe(
    "2027-01-01T00:00:00Z  first limits\n2027-01-02T00:00:00Z side 1234abc  second\nby hand\n",
  );
  expect(json(["log", "--limit", "1"])).toMatchObject({ more: true, entries: [{ text: "by hand" }] });
  expect(json(["search", "limits"]).matches.map(({ kind }) => kind)).toEqual(["goal", "progress"]);
  write({ "findings.md": "- cafe\u0301\n" });
  expect(json(["search", "caf\u00e9"]).total).toBe(1);
  expect(ok(["search", "SKETCH"])).toContain('root task 1.1: "sketch"');
});

test("use brings a plan back from the archive", () => {
  const { ok, json } = planned();
  const name = json(["archive"]).id.replace("archive/", "");
  expect(ok(["use", name])).toContain(`Using ${name}, back from the archive.`);
  expect(json(["done", "1"])).toMatchObject({ id: name, current: 2 });
  expect(json(["list", "--all"])).toHaveLength(1);
});
