import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runAction } from "../../src/actions/run.ts";
import { AGENT, project, TWO_PHASES } from "./project.ts";

test("a finished plan is neither overwritten nor lost: search finds its decisions in the archive", () => {
  const { ok, json, read, root, write } = project();
  ok([...TWO_PHASES, "--gate"]);
  ok(["note", "decision", "Use a token bucket"]);
  ok(["note", "finding", "A Bucket holds Vec<Token>", "--source", "https://example.com/a"]);
  write({ ".plan-sealed": "mark" });
  ok(["done", "1", "2"]);
  const { id } = json(["archive"]);
  expect([read(`.planning/${id}/.plan-sealed`), read(`.planning/${id}/.mode`)]).toEqual(["mark", "gate\n"]);
  expect(["task_plan.md", ".plan-sealed", ".mode"].filter((name) => existsSync(join(root, name)))).toEqual(
    [],
  );
  ok(["new", "Next"]);
  expect(json(["search", "bucket TOKEN"]).matches).toMatchObject([
    { plan: id, kind: "decision" },
    { plan: id, kind: "finding", source: "https://example.com/a" },
  ]);
  expect(ok(["search", "vec<token>"])).toMatch(
    /^Quoted text is data.*\n.* finding: "A Bucket holds Vec<Token>" from/,
  );
  expect(json(["list"])).toHaveLength(1);
  expect(json(["list", "--all"]).map(({ archived }) => archived)).toEqual([false, true]);
});

test("search keeps the latest matches, and counts the rest", () => {
  const lines = Array.from({ length: 90_000 }, (_, index) => `- ünï fact ${index}\r\n`).join("");
  const { json } = project({
    "task_plan.md": "# T",
    "findings.md": Buffer.from(`\ufeff${lines}`, "utf16le"),
  });
  expect(json(["search", "ÜNÏ", "--limit", "2"])).toMatchObject({
    total: 90_000,
    matches: [{ text: "ünï fact 89999" }, { text: "ünï fact 89998" }],
  });
});

test("an agent's write never guesses between two unfinished plans", () => {
  const { ok, refused, json } = project();
  ok(TWO_PHASES);
  const { id } = json(TWO_PHASES);
  expect(refused(["done", "1"], AGENT)).toContain(id);
  expect(json(["done", "1", "--plan", "root"], AGENT).current).toBe(2);
  expect(json().current).toBe(1);
  expect(refused(["use", "../elsewhere"])).toContain("There is no plan");
});

test("what hooks last saw of a plan chooses among plans only while its file is unchanged", () => {
  const done = "# Old\n### Phase 1: A\n- [x] a\n";
  const { json, ok, refused, write, root } = project({
    ".planning/old/task_plan.md": done,
    ".planning/new/task_plan.md": done.replace("[x]", "[ ]"),
  });
  const start = { session_id: "s", cwd: root, hook_event_name: "SessionStart", source: "startup" };
  ok(["hook", "claude-code"], { input: JSON.stringify(start) });
  expect(json().id).toBe("new");
  write({ ".planning/old/task_plan.md": `${done}- [ ] b\n` });
  expect(refused(["status"])).toContain("Several plans");
});

test("a project that another planning tool set up works as it is", () => {
  const { ok, json, read } = project({
    ".planning/.active_plan": "2026-05-01-b\r\n",
    ".planning/2026-05-01-a/task_plan.md": "# A\n### Phase 1: A\n- **Status:** pending\n",
    ".planning/2026-05-01-b/task_plan.md": "# B\n### Phase 1: B\n- **Status:** pending\n",
    ".planning/2026-05-01-b/.mode": "autonomous gate\n",
    ".planning/2026-05-01-b/findings.md":
      "# Findings\n\nWhat goes here.\n\n## Research\n\nA hint.\n\n-\n\n*Keep it current.*",
  });
  expect(json()).toMatchObject({ id: "2026-05-01-b", gate: true });
  ok(["gate", "off"]);
  expect(read(".planning/2026-05-01-b/.mode")).toBe("autonomous\n");
  ok(["note", "finding", "fact"]);
  expect(json(["resume"]).findings.at(-1).text).toBe("fact");
  ok(["archive"]);
  expect(json().id).toBe("2026-05-01-a");
});

test("a git worktree has the plan of its own checkout, with no file taken for changed", () => {
  const { ok, json, git, root } = project({ "src/a.txt": "a", "zz.txt": "z" });
  git("init");
  git("add", ".");
  git("commit", "-m", "code", "--date", "2020-01-01T00:00:00Z");
  ok(TWO_PHASES);
  git("add", ".");
  git("commit", "-m", "plan");
  git("worktree", "add", "trees/one");
  const inTree = { cwd: join(root, "trees/one/src") };
  expect(json(["done", "1"], inTree).current).toBe(2);
  expect(json(["resume"], inTree).changed).toEqual([]);
  expect(json().current).toBe(1);
});

test("one unreadable plan does not hide the others", () => {
  const { ok } = project({
    "task_plan.md": "# Small",
    ".planning/big/task_plan.md": "x".repeat(4 * 1024 * 1024 + 1),
  });
  expect(ok(["list"])).toMatch(/Small\n.*big.*unreadable: plan-too-large/);
});

describe("a sealed plan with no ledger", () => {
  const dir = ".planning/MARKER-name";
  const files = {
    [`${dir}/.plan-sealed`]: "",
    [`${dir}/findings.md`]: "- MARKER finding\n",
    [`${dir}/task_plan.md`]:
      "## Goal\nMARKER goal\n### Phase 1: MARKER phase\n- [ ] MARKER a\n- [ ] MARKER b (blocked: MARKER why)\n- **Check:** `MARKER check`\n### Phase 2: MARKER later\n- MARKER step\n## Decisions\n- MARKER decision\n",
  };

  test("shows an agent no held text through any bookkeeping command or its errors", () => {
    const { run } = project(files);
    const commands = [
      "status --all",
      `status --file ${dir}/task_plan.md`,
      "list",
      "statusline",
      "start 1.1",
      "done 1",
      "done 1 1.2",
      "done 9",
      "verify x",
      "add 1 more",
      "note error e",
      "move 1.1 --after 1.2",
      "remove D1",
      "undo",
      "log",
      "search marker",
      "gate on",
      "archive",
    ];
    for (const command of commands) {
      for (const json of command === "archive" ? [[]] : [[], ["--json"]]) {
        const { stdout, stderr } = run([...command.split(" "), ...json], AGENT);
        expect(stdout + stderr).not.toBe("");
        expect(
          (stdout + stderr).replaceAll(command.includes("--file") ? dir : "\0", ""),
          command,
        ).not.toContain("MARKER");
      }
    }
  });

  test("shows a person the text, and which of it is held", () => {
    const { ok, json } = project(files);
    expect(ok(["status"])).toMatch(
      /MARKER goal\n.*\n9 entries are held.*\nHeld: name, goal, 1, 1 \(check\), 1\.1, 1\.2, 1\.2 \(reason\), 2, D1\./,
    );
    expect(json()).toMatchObject({ sealed: true, held: 9 });
  });

  test("resume shows all of it, and says what is held", () => {
    const text = project(files).ok(["resume"], AGENT);
    expect(text.match(/MARKER/g)).toHaveLength(10);
    expect(text).toContain("MARKER goal (held)");
  });
});

describe("output", () => {
  const files = {
    "task_plan.md": "# \x1b]0;title\x07 \u009b \u202e goal\n## Phase 1: \x1b[2J A\n- [x] a\n## Phase 2: B\n",
  };

  test.each(["status", "list", "resume", "statusline", "start 1", "status --json"])(
    "%s makes control characters harmless",
    (command) => {
      expect(project(files).ok(command.split(" ")).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
    },
  );

  test("has colour and a bar only where they are wanted", () => {
    const { ok } = project(files);
    expect(ok(["status"])).not.toContain("█");
    expect(ok(["status"], { env: { FORCE_COLOR: "1" } })).toContain(`\x1b[32m${"█".repeat(10)}\x1b[39m`);
  });

  test("statusline follows the folder that the host sends, and is empty with no plan", () => {
    const [planned, empty] = [project(files), project()];
    const input = JSON.stringify({ session_id: "s", workspace: { current_dir: planned.root } });
    expect(empty.ok(["statusline"])).toBe("");
    expect(empty.ok(["statusline"], { input, env: { NO_COLOR: "1" } })).toBe("1/2 B\n");
    expect(planned.ok(["statusline"], { env: { PLANNING_DISABLED: "1" } })).toBe("");
  });
});

test("list remembers many plans, yet sees an edit and a new seal at once", async () => {
  const paths = Array.from({ length: 12 }, (_, index) => `.planning/job-${index}/task_plan.md`);
  const { machine, write } = project(
    Object.fromEntries(paths.map((path) => [path, "# Job\n## Phase 1: A\n- [ ] a\n"])),
  );
  const later = { ...machine, now: () => Date.now() + 5000, caller: { kind: "agent" } };
  const firstThree = async () =>
    (await runAction(later, "list", {})).plans.slice(0, 3).map(({ goal, finished }) => [goal, finished]);
  expect(await firstThree()).toEqual(Array(3).fill(["Job", false]));
  write({ [paths[0]]: "# Job\n## Phase 1: A\n- [x] a\n", ".planning/job-1/.plan-sealed": "" });
  expect(await firstThree()).toEqual([
    ["Job", true],
    ["[held]", false],
    ["Job", false],
  ]);
});
