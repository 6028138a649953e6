import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { placeOf } from "../../src/plan/files/project.ts";
import { branchBegunOn } from "../../src/plan/journal/origin.ts";
import { project, TWO_PHASES } from "./project.ts";

function repository(files = { "README.md": "Hello\n" }) {
  const made = project(files);
  const commit = () => {
    made.git("add", "-A");
    made.git("commit", "-m", "work");
  };
  made.git("init", "-b", "main");
  commit();
  /** Runs each list of commands on a branch of its own, and merges the two. Gives the files in conflict. */
  function merge(...sides) {
    for (const [index, commands] of sides.entries()) {
      made.git("checkout", "-b", `side/${index}`, "main");
      for (const command of commands) made.ok(command);
      commit();
    }
    try {
      made.git("merge", "side/0");
      return "";
    } catch {
      return String(made.git("diff", "--name-only", "--diff-filter=U")).trim();
    }
  }
  return { ...made, commit, merge };
}

const notes = (word) =>
  ["finding", "decision", "error", "progress"].map((kind) => ["note", kind, `${word} ${kind}`]);

test.each([
  ["at the root", []],
  ["in a folder", ["--plan", "limits"]],
])("two branches that tick different phases and add notes merge cleanly, %s", (_, name) => {
  const { ok, json, commit, merge } = repository();
  ok([...TWO_PHASES, ...name]);
  commit();
  expect(merge([["done", "1"], ...notes("left")], [["done", "2"], ...notes("right")])).toBe("");
  expect(json().finished).toBe(true);
  for (const word of ["left", "right"]) {
    const kinds = json(["search", word]).matches.map(({ kind }) => kind);
    expect(kinds).toEqual(expect.arrayContaining(["finding", "decision", "error"]));
  }
});

test("tasks that two branches add under one id are a conflict for a person to settle", () => {
  const { ok, commit, merge } = repository();
  ok(TWO_PHASES);
  commit();
  expect(merge([["add", "1", "left"]], [["add", "1", "right"]])).toBe("task_plan.md");
});

test("two branches that each start a plan do not collide, even with one goal", () => {
  const { json, merge, root } = repository();
  expect(merge([TWO_PHASES], [TWO_PHASES])).toBe("");
  const begun = json(["list"]).map(({ id }) => branchBegunOn(placeOf(root, id)));
  expect(begun.sort()).toEqual(["side/0", "side/1"]);
});

test("teaching git to merge changes no file of the project", () => {
  const { ok, git, commit } = repository();
  ok(TWO_PHASES);
  commit();
  ok(["done", "1.1"]);
  expect(String(git("status", "--porcelain"))).toBe(" M progress.md\n M task_plan.md\n");
});

test.each([
  ["a plain index", "--index-version=2"],
  ["a compressed one", "--index-version=4"],
  ["a split one", "--split-index"],
])("git's settings are left alone until it tracks a plan, in %s", (_, form) => {
  const { ok, git, read, commit, root } = repository({ "task_list.md": "" });
  const config = read(".git/config");
  ok(TWO_PHASES);
  ok(["done", "1.1"]);
  expect(read(".git/config")).toBe(config);
  expect(existsSync(join(root, ".git/info/attributes"))).toBe(false);
  commit();
  git("update-index", form);
  ok(["done", "1.2"]);
  expect(read(".git/config")).toContain('[merge "plankeep"]');
});

test.each([
  ["different lines", [["done", "1.1"]], [["done", "2.1"]], "progress.md"],
  ["notes", notes("left"), notes("right"), "findings.md\nprogress.md\ntask_plan.md"],
])("with private state gone, a merge of %s is git's own", (_, left, right, conflicts) => {
  const { ok, git, commit, home } = repository();
  ok(TWO_PHASES);
  commit();
  for (const [branch, commands] of Object.entries({ left, right })) {
    git("checkout", "-b", branch, "main");
    for (const command of commands) ok(command);
    commit();
  }
  rmSync(join(home, ".local"), { recursive: true });
  expect(() => git("merge", "left")).toThrow();
  expect(String(git("diff", "--name-only", "--diff-filter=U")).trim()).toBe(conflicts);
});

test("the log names the branch and the commit, from loose or packed refs", () => {
  const { ok, git, read } = repository();
  const commit = String(git("rev-parse", "HEAD")).slice(0, 7);
  ok(TWO_PHASES);
  git("pack-refs", "--all");
  ok(["done", "1"]);
  git("checkout", "--detach");
  ok(["done", "2"]);
  expect(read("progress.md").match(/\(git: .*/g)).toEqual(
    [`main @${commit}`, `main @${commit}`, `@${commit}`].map((where) => `(git: ${where})`),
  );
});

test("a submodule is part of the project around it, and a nested repository is not", () => {
  const [outer, inner] = [repository(), repository()];
  outer.ok(TWO_PHASES);
  outer.git("-c", "protocol.file.allow=always", "submodule", "add", inner.root, "lib");
  outer.git("init", "other");
  expect(outer.json(["status"], { cwd: join(outer.root, "lib") }).goal).toBe("Add limits");
  outer.ok(["new", "Its own"], { cwd: join(outer.root, "other") });
  expect(existsSync(join(outer.root, "other/task_plan.md"))).toBe(true);
});
