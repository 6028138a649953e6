import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { project, TWO_PHASES } from "./project.ts";

test("five phases take one call to set up and one each for their books", () => {
  const { ok, json, read } = project();
  const ids = ["1", "2", "3", "4", "5"];
  ok(["new", "Goal", ...ids.flatMap((id) => ["--phase", `P${id}: a; b`])]);
  const said = ids.map((id) => ok(["done", id, "--note", `result ${id}`]));
  expect(said[0]).toBe(
    'Completed phase 1 "P1".\nPhase 2 of 5 (pending): P2\nOpen: 2.1 a; 2.2 b\nDone: 1/5 phases; 2/10 tasks\n',
  );
  expect(json()).toMatchObject({ current: null, finished: true });
  expect(read("task_plan.md")).not.toContain("[ ]");
  expect(read("progress.md").match(/result \d/g)).toHaveLength(5);
});

test("works from a subfolder, with no state folder that can be used", () => {
  const { ok, json, root, write } = project({ "src/deep/a.txt": "" });
  write({ "not a folder": "" });
  const options = {
    cwd: join(root, "src/deep"),
    env: { XDG_STATE_HOME: join(root, "not a folder"), CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "s" },
  };
  for (const args of [TWO_PHASES, ["done", "1.1"], ["note", "finding", "f"], ["add", "2", "t"], ["resume"]])
    ok(args, options);
  expect(json(["status"], options).phases[0].tasks[0].status).toBe("complete");
});

test("a blocked task keeps its reason through a switch of plans, and holds its phase open", () => {
  const { ok, json, refused } = project();
  ok(TWO_PHASES);
  ok(["block", "1.2", "waiting", "for", "legal"]);
  ok(["new", "Something else"]);
  expect(ok(["use", "root"])).toContain("Blocked: 1.2 (waiting for legal)");
  expect(refused(["done", "1"])).toContain("1.2 is blocked");
  ok(["skip", "1.2"]);
  expect(ok(["done", "1.1"])).toContain('Completed 1.1 "sketch". That closes phase 1 "Design".');
  expect(json(["reopen", "1.2"]).current).toBe(1);
});

test("one wrong id stops the whole call", () => {
  const { ok, read, refused } = project();
  ok(TWO_PHASES);
  const before = [read("task_plan.md"), read("progress.md")];
  expect(refused(["done", "1.1", "1.9"])).toContain("There is no task 1.9. Phase 1 has 1.1, 1.2.");
  expect(refused(["done", "first"])).toContain("Nothing in the plan has");
  expect(refused(["done", "1", "--plan", "other"])).toContain('no plan "other"');
  expect([read("task_plan.md"), read("progress.md")]).toEqual(before);
});

test("adds tasks, phases and checks", () => {
  const { ok, json } = project();
  ok(TWO_PHASES);
  ok(["add", "2", "cache", "--check", "make"]);
  const { phases } = json(["add", "Ship: tag", "--check", "make dist", "--phase", "Watch"]);
  expect(phases.slice(1)).toMatchObject([
    { tasks: [{ text: "store" }, { text: "cache" }], check: { command: "make" } },
    { title: "Ship", tasks: [{ text: "tag" }], check: { command: "make dist" } },
    { title: "Watch", tasks: [] },
  ]);
});

test("a note goes to its file, and stays text", () => {
  const { ok, json, read } = project();
  ok(TWO_PHASES);
  const before = json().phases;
  for (const kind of ["finding", "decision", "error", "progress"])
    ok(["note", kind, `${kind}\n### Phase 3: <img src=x>\n- [x] a <!--`]);
  const { phases, decisions, errors, findings, progress } = json(["resume"]);
  expect(phases).toEqual(before);
  expect([findings[0].text, ...decisions, ...errors, progress.at(-1).text]).toEqual(
    ["finding", "decision", "error", "progress"].map(
      (kind) => `${kind} ### Phase 3: <img src=x> - [x] a <!--`,
    ),
  );
  const written = read("task_plan.md") + read("findings.md") + read("progress.md");
  expect(written.replace(/`.*?`/g, "")).not.toContain("<");
});

describe.each(["with git", "without git"])("checks %s", (kind) => {
  const CHECK = ["node", "check.js"];
  function checked() {
    const made = project({
      "check.js": 'process.exit(Number(require("fs").readFileSync("code.txt")))',
      "code.txt": "0",
      "src/a.txt": "",
    });
    if (kind === "with git") made.git("init");
    made.ok([...TWO_PHASES, "--check", CHECK.join(" ")]);
    return made;
  }

  test("done needs a pass", () => {
    const { ok, refused, write, json } = checked();
    expect(refused(["done", "2"])).toContain("plankeep verify -- node check.js");
    expect(json(["done", "2.1"]).phases[1].status).toBe("pending");
    write({ "code.txt": "3" });
    refused(["verify", "--", ...CHECK]);
    expect(refused(["done", "2"])).toContain("its check failed");
    write({ "code.txt": "0" });
    ok(["verify", "--", ...CHECK]);
    ok(["note", "finding", "bookkeeping is no change to the project"]);
    expect(json(["done", "2"]).phases[1]).toMatchObject({ status: "complete", unverified: false });
  });

  test.each([
    ["an edit", ({ write }) => write({ "src/a.txt": "changed" })],
    ["a deletion", ({ root }) => rmSync(join(root, "src/a.txt"))],
  ])("%s outdates a pass", async (_, change) => {
    const made = checked();
    made.ok(["verify", "--", ...CHECK]);
    change(made);
    expect(made.refused(["done", "2"])).toContain("have changed since");
  });
});

test("a phase that is ticked directly shows as unverified", () => {
  const { ok } = project({ "task_plan.md": "## Phase 1: A\n- [x] a\n- **Check:** `make`\n" });
  expect(ok(["status"])).toContain("unverified");
});

test("verify runs its own words, and only if a phase names them", () => {
  const { ok, refused, json, run } = project({ "mark.js": "console.log('ran', process.argv[2])" });
  ok([...TWO_PHASES, "--check", 'node mark.js "a b"', "--phase", "C", "--check", "no-such-program"]);
  expect(run(["verify", "--", "node", "mark.js"])).toMatchObject({ status: 1, stdout: "" });
  expect(ok(["verify", "--", "node", "mark.js", "a b"])).toContain("ran a b\n");
  refused(["verify", "--", "no-such-program"]);
  expect(json().phases[2].checks[0].result.passed).toBe(false);
});

test("half of a shell check is not the check", () => {
  const { ok, refused } = project();
  ok([...TWO_PHASES, "--check", "node -v && node -x"]);
  expect(refused(["verify", "--", "node", "-v"])).toContain("sh -c 'node -v && node -x'");
  expect(refused(["verify", "--", "node", "-v", "&&", "node", "-x"])).toContain("was not run");
});

test("a new check does not inherit the old one's pass", () => {
  const { json } = project({
    "task_plan.md": "## Phase 1: A\n- **Check:** `make` (passed 2099-01-01T00:00:00Z)\n",
  });
  expect(json(["add", "1", "--check", "make all"]).phases[0].checks[0]).toEqual({
    command: "make all",
    verdict: "not run",
  });
});
