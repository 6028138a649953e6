import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMANDS, readCommandLine } from "../../src/actions/table.ts";
import { BIN, writeFiles } from "../scratch.ts";
import { project, TWO_PHASES } from "./project.ts";

test("a command line is read without running it", () => {
  expect(readCommandLine(["done", "--note", "--plan", "1", "--plan=b", "--", "--file"])).toMatchObject({
    updates: true,
    plan: "b",
    file: undefined,
    positionals: ["1", "--file"],
  });
  expect(readCommandLine(["use", "--json", "a"])).toMatchObject({ plan: "a", help: false });
  expect(readCommandLine(["new", "--from", "-", "-h"])).toMatchObject({ file: "-", help: true });
  expect(readCommandLine(["constructor"])).toBeUndefined();
});

test("hooks know of every option that takes a value", () => {
  const { ok } = project();
  const help = ok(["--help"]);
  const offered = Object.keys(COMMANDS).filter((name) => help.includes(`\n  ${name} `));
  for (const name of offered) {
    for (const [, option, value] of ok([name, "--help"]).matchAll(/^ {2}(--[\w-]+)( <)?/gm))
      expect(readCommandLine([name, option, "x"])?.positionals, `${name} ${option}`).toEqual(
        value ? [] : ["x"],
      );
  }
});

test("text may start with a dash, and what looks like an option is told to follow --", () => {
  const { ok, refused, read } = project();
  ok(TWO_PHASES);
  ok(["note", "finding", "-1 turns it off"]);
  ok(["note", "finding", "--force is unsafe"]);
  expect(refused(["note", "finding", "--force"], {}, 2)).toContain("after `--`");
  ok(["note", "finding", "--", "--dry"]);
  expect(read("findings.md")).toMatch(/-1 turns it off\n.*--force is unsafe\n.*--dry\n$/);
});

test.each([
  ["done 1 --note a --note b", "--note"],
  ["note finding a --source b --source=c", "--source"],
  ["status --plan root --plan root", "--plan"],
  ["search a --limit 1 --limit 2", "--limit"],
])("%s is refused, where a value would be lost", (line, option) => {
  const { ok, refused, read } = project();
  ok(TWO_PHASES);
  const before = read("task_plan.md") + read("findings.md");
  expect(refused(line.split(" "), {}, 2)).toContain(`${option} was given twice`);
  expect(read("task_plan.md") + read("findings.md")).toBe(before);
});

test.each([".planning/.keep", "task_plan.md", ".git/HEAD"])(
  "~/%s is no project to the folders below",
  (name) => {
    const { ok, home } = project();
    writeFiles(home, { [name]: "", "code/app/a.txt": "" });
    ok(["new", "Start"], { cwd: join(home, "code/app") });
    expect(existsSync(join(home, "code/app/task_plan.md"))).toBe(true);
  },
);

test.skipIf(process.platform === "win32")(
  "a removed working folder is named, and no other plan is taken",
  () => {
    const { ok, root, env, read } = project();
    ok(TWO_PHASES);
    const script = 'mkdir tree && cd tree && rmdir ../tree && exec "$@"';
    const args = ["-c", script, "sh", process.execPath, BIN, "done", "1"];
    const { status, stderr } = spawnSync("sh", args, { cwd: root, env, encoding: "utf8" });
    expect({ status, stderr }).toEqual({
      status: 1,
      stderr: expect.stringContaining("folder has been removed"),
    });
    expect(read("task_plan.md")).not.toContain("[x]");
  },
);
