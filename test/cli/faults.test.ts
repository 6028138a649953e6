import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  cpSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { takeLock } from "../../src/plan/files/lock.ts";
import { rewriteFile } from "../../src/plan/files/save.ts";
import { BIN } from "../scratch.ts";
import { AGENT, project, TWO_PHASES } from "./project.ts";

const LOCK = ".task_plan.md.plankeep-lock";
const IDS = Array.from({ length: 16 }, (_, index) => `1.${index + 1}`);
const WIDE = `# Wide\n## Phase 1: A\n${IDS.map((id) => `- [ ] task ${id}\n`).join("")}## Notes\n`;
const ticks = (text) => text.match(/\[x\]/g)?.length ?? 0;

test("16 simultaneous calls all land, past a lock that a killed writer left", async () => {
  const { start, read, root } = project({
    "task_plan.md": WIDE,
    [`${LOCK}/4194999-dead.draft`]: "half a pl",
  });
  expect(await Promise.all(IDS.map((id) => start(["done", id]).exit))).toEqual(IDS.map(() => 0));
  expect(read("task_plan.md")).toBe(WIDE.replaceAll("[ ]", "[x]"));
  expect(read("progress.md").match(/Completed/g)).toHaveLength(16);
  expect(readdirSync(root)).not.toContain(LOCK);
});

test("an old lock is broken although its process id is in use", () => {
  const claim = `${LOCK}/${process.pid}-old.draft`;
  const { ok, root } = project({ "task_plan.md": WIDE, [claim]: "" });
  utimesSync(join(root, claim), 1, 1);
  expect(ok(["done", "1.1"])).toContain("Completed 1.1");
});

test("a slow writer whose lock was broken starts again, and overwrites nothing", () => {
  const { root, read } = project({ "a.md": "first" });
  const file = join(root, "a.md");
  let calls = 0;
  rewriteFile(file, (bytes) => {
    if (calls++ === 0) {
      const folder = join(root, ".a.md.plankeep-lock");
      utimesSync(join(folder, readdirSync(folder)[0]), 1, 1);
      takeLock(file).release();
    }
    return { bytes: Buffer.from(`${bytes} ${calls}`) };
  });
  expect(read("a.md")).toBe("first 2");
});

test("a writer that is killed while it holds the lock leaves a whole plan", async () => {
  const plan = WIDE + "A line of notes.\n".repeat(20_000);
  const { start, read, ok, root } = project({ "task_plan.md": plan });
  for (const [index, id] of IDS.slice(0, 5).entries()) {
    const { child, exit } = start(["done", id]);
    const holdsLock = () =>
      readdirSync(root, { recursive: true }).some((name) => name.includes(`${child.pid}-`));
    while (child.exitCode === null && !holdsLock()) await sleep(2);
    await sleep(index * 40);
    child.kill("SIGKILL");
    await exit;
    expect(read("task_plan.md").replaceAll("[x]", "[ ]")).toBe(plan);
  }
  ok(["done", "1"]);
  expect(ticks(read("task_plan.md"))).toBe(16);
});

test("a log of any size is appended to without being read", () => {
  const { ok, json, root } = project();
  ok(TWO_PHASES);
  // Past 2 GiB a file cannot be read whole. It is sparse, so it takes no space.
  const size = process.platform === "win32" ? 2 ** 26 : 2 ** 31 + 2;
  for (const name of ["findings.md", "progress.md"]) truncateSync(join(root, name), size);
  ok(["note", "finding", "the latest"]);
  ok(["done", "1"]);
  expect(json(["resume"]).findings.at(-1).text).toBe("the latest");
});

test("a log keeps its encoding and line ends", () => {
  const { ok, root } = project({
    "task_plan.md": WIDE,
    "findings.md": Buffer.from("\ufeff# Findings\r\n- one", "utf16le"),
  });
  ok(["note", "finding", "twö"]);
  expect(readFileSync(join(root, "findings.md"), "utf16le")).toMatch(
    /^\ufeff# Findings\r\n- one\r\n- \S+Z twö\r\n$/,
  );
});

describe.skipIf(process.platform === "win32")("on POSIX", () => {
  test("a write that runs out of room changes nothing, and names the cause", () => {
    const plan = WIDE + "A line of notes.\n".repeat(1000);
    const { root, env, read } = project({ "task_plan.md": plan });
    const limited = ["-c", 'ulimit -f 4; exec "$@"', "sh", process.execPath, BIN, "done", "1.1"];
    const { status, stderr } = spawnSync("sh", limited, { cwd: root, env, encoding: "utf8" });
    expect({ status, stderr }).toEqual({
      status: 1,
      stderr: expect.stringMatching(/Could not write .*task_plan.md: the limit on file size/),
    });
    expect(read("task_plan.md")).toBe(plan);
    expect(readdirSync(root)).not.toContain(LOCK);
  });

  test("an append that runs out of room leaves no half of an entry", () => {
    const findings = `# Findings\n\n- ${"0".repeat(4060)}\n`;
    const { root, env, read } = project({ "task_plan.md": WIDE, "findings.md": findings });
    const note = [process.execPath, BIN, "note", "finding", "Safe only after a backup. ".repeat(200)];
    // Shells count this limit in blocks of 512 or 1,024 bytes.
    const { status } = spawnSync("sh", ["-c", 'ulimit -f 8; exec "$@"', "sh", ...note], { cwd: root, env });
    expect([status, read("findings.md")]).toEqual([1, findings]);
  });

  test("a read-only folder can be read, and a write names the cause", () => {
    const { run, root, base, env, read } = project({ "task_plan.md": WIDE, "progress.md": "" });
    // Permissions do not bind root, and another user may not be able to reach the checkout.
    cpSync(dirname(BIN), join(base, "dist"), { recursive: true });
    const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
    const as = (...args) =>
      spawnSync(process.execPath, [join(base, "dist/plankeep.cjs"), ...args], {
        cwd: root,
        env,
        encoding: "utf8",
        ...user,
      });
    chmodSync(base, 0o755);
    chmodSync(join(root, "progress.md"), 0o666);
    chmodSync(root, 0o555);
    const [status, done] = [as("status"), as("done", "1.1")];
    chmodSync(root, 0o755);
    expect(status.stdout).toBe(run(["status"]).stdout);
    expect(done.stderr).toMatch(/Could not write .*task_plan.md: permission was denied/);
    expect(read("task_plan.md") + read("progress.md")).toBe(WIDE);
  });

  test("a link within the project stays a link, and the file keeps its mode", () => {
    const { ok, root, read } = project({ "docs/plan.md": WIDE });
    chmodSync(join(root, "docs/plan.md"), 0o640);
    symlinkSync("docs/plan.md", join(root, "task_plan.md"));
    ok(["done", "1.1"]);
    expect(ticks(read("docs/plan.md"))).toBe(1);
    expect(lstatSync(join(root, "task_plan.md")).isSymbolicLink()).toBe(true);
    expect(statSync(join(root, "docs/plan.md")).mode & 0o777).toBe(0o640);
  });

  test.each(["task_plan.md", "progress.md"])("nothing is written through a %s that leads outside", (name) => {
    const { refused, root, home } = project({ "task_plan.md": WIDE, "progress.md": "" });
    writeFileSync(join(home, "other.md"), WIDE);
    rmSync(join(root, name));
    symlinkSync(join(home, "other.md"), join(root, name));
    expect(refused(["done", "1.1"])).toContain("outside the project");
    expect(
      [join(home, "other.md"), join(root, "task_plan.md")].map((file) => readFileSync(file, "utf8")),
    ).toEqual([WIDE, WIDE]);
  });

  test("a link that leads nowhere does not create its target", () => {
    const { refused, root, home } = project({ "task_plan.md": WIDE });
    symlinkSync(join(home, "new.md"), join(root, "findings.md"));
    expect(refused(["note", "finding", "x"])).toContain("a link");
    expect(readdirSync(home)).toEqual([]);
  });
});

describe("an error that gives a path", () => {
  const HELD = WIDE.replace("# Wide", "# Wide <!-- held: name -->");
  const OURS = ".planning/marker (one)";

  test.each([
    [
      "a log that is a folder",
      { [`${OURS}/task_plan.md`]: HELD, [`${OURS}/progress.md/x`]: "" },
      ["done", "1.1"],
    ],
    ["a lock that is a file", { [`${OURS}/task_plan.md`]: HELD, [`${OURS}/${LOCK}`]: "" }, ["done", "1.1"]],
    ["a plan that is too large", { [`${OURS}/task_plan.md`]: HELD + "x".repeat(2 ** 22) }, ["status"]],
    ["a plan that is a folder", { [`${OURS}/task_plan.md/x`]: "" }, ["status"]],
    [
      "another tool's plan",
      { "docs/marker a/marker b.md": HELD, "docs/marker a/.marker b.md.plankeep-lock": "" },
      ["done", "1.1", "--plan", "docs/marker a/marker b.md"],
    ],
  ])("keeps a held name from a clean agent, and not from a person: %s", (_, files, args) => {
    const { refused } = project(files);
    expect(refused(args)).toContain("marker");
    expect(refused(args, AGENT)).toMatch(/[\\/]@\d+[\\/]/);
    expect(refused(args, AGENT)).not.toContain("marker");
  });

  test("gives an agent a name that is not held", () => {
    const { refused } = project({ [`${OURS}/task_plan.md`]: WIDE, [`${OURS}/${LOCK}`]: "" });
    expect(refused(["done", "1.1"], AGENT)).toContain("marker (one)");
  });
});

test.each(["--help", "new --help", "--version"])("%s ends quietly when its reader has gone", async (line) => {
  const child = spawn(process.execPath, [BIN, ...line.split(" ")], { env: {} });
  child.stdout.destroy();
  expect(await once(child, "exit")).toEqual([0, null]);
});
