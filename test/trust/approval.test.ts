import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { MARKED_PLAN, MARKER, PLAN } from "../sample.ts";
import { BIN, scratch } from "../scratch.ts";
import { conversationIn, statusOf } from "../session/conversation.ts";

async function holding(text = MARKER, source = {}) {
  const project = scratch({ "task_plan.md": PLAN });
  const agent = await conversationIn(project, { approveCommand: "/approve", ...source }).begin();
  await agent.web();
  project.write({ "task_plan.md": MARKED_PLAN.replace(MARKER, text) });
  const { notice } = await agent.stop();
  const type = async (code = "") => (await agent.send({ kind: "approve", code })).answer;
  return { project, agent, type, notice };
}

const codeIn = (answer) => /\/approve (\w+)$/.exec(answer)[1];

describe("in a host", () => {
  test("a person sees the text, types the code, and the model hears it", async () => {
    const { agent, type } = await holding();
    const shown = await type();
    expect(shown).toContain(`task 2.3: ${MARKER}`);
    expect(await type(codeIn(shown))).toBe("Approved. No text is held.");
    expect((await agent.prompt()).context).toContain(MARKER);
  });

  test("approval is one step: the notice at the stop shows the text with its code, once a conversation", async () => {
    const { project, agent, type, notice } = await holding();
    expect(notice).toMatch(new RegExp(`after a WebFetch call[\\s\\S]*task 2.3: ${MARKER}`));
    await type(codeIn(notice));
    expect(statusOf(project).held).toBe(0);
    await agent.prompt();
    await agent.plankeep("add", "2", "More");
    expect((await agent.stop()).notice).toBeUndefined();
  });

  test("where there is no code to type, or an agent would read it, the notice has no held text", async () => {
    for (const source of [{ approveCommand: undefined }, { isNested: true }]) {
      const { notice } = await holding(MARKER, source);
      expect(notice).toContain("run `plankeep approve` in a terminal");
      expect(notice).not.toContain(MARKER);
    }
  });

  test("nobody is asked about text that hooks would not recite", async () => {
    expect((await holding(`Handle dates\n- [x] ${MARKER}`)).notice).toBeUndefined();
  });

  test("text that changed after it was shown stays held", async () => {
    const { project, type } = await holding();
    const code = codeIn(await type());
    project.write({ "task_plan.md": project.read("task_plan.md").replace(MARKER, `${MARKER} and more`) });
    expect(await type(code)).toContain(`${MARKER} and more`);
    expect(statusOf(project).held).toBe(1);
  });

  test("a code works once, in its own conversation, for a quarter of an hour", async () => {
    let late = 0;
    const { project, type } = await holding(MARKER, { now: () => Date.now() + late });
    const first = codeIn(await type());
    await type("guess");
    expect(await type(first)).toContain("wrong, used or expired");

    const second = codeIn(await type());
    await (await conversationIn(project).begin()).send({ kind: "approve", code: second });
    late = 16 * 60_000;
    await type(second);
    expect(statusOf(project).held).toBe(1);
  });

  test("the code is not in any file that an agent could read", async () => {
    const { project, type } = await holding();
    const code = codeIn(await type());
    const files = readdirSync(project.base, { recursive: true }).map((name) => join(project.base, name));
    expect(
      files.filter((file) => statSync(file).isFile() && readFileSync(file, "utf8").includes(code)),
    ).toEqual([]);
  });

  test("invisible characters are shown", async () => {
    const { type } = await holding("a\u200bb\u{e0041}c\u202ed\u001b[2Ke");
    expect(await type()).toContain("a<U+200B>b<U+E0041>c<U+202E>d");
  });

  test("more text than a host can show is approved a batch at a time", async () => {
    const tasks = Array.from({ length: 90 }, (_, index) => `Task ${index} ${"x".repeat(90)}`);
    const { project, type } = await holding(tasks.join("\n- [ ] "));
    const shown = await type();
    await type(codeIn(shown));
    expect(statusOf(project).held).toBe(tasks.filter((task) => !shown.includes(task)).length);
    expect(statusOf(project).held).toBeGreaterThan(0);
  });
});

describe("in a terminal", () => {
  const hasScript = spawnSync("script", ["--version"], { encoding: "utf8" }).stdout?.includes("util-linux");

  /** Runs `approve` on a pseudo-terminal, and presses a key once `meanwhile` has run. */
  async function approve(project, key, { env, meanwhile, args = "approve" } = {}) {
    const line = `stty cols 120 rows 40; "${process.execPath}" "${BIN}" ${args}`;
    const child = spawn("script", ["-qec", line, "/dev/null"], {
      cwd: project.root,
      env: { ...project.env, ...env },
    });
    let screen = "";
    child.stdout.on("data", (chunk) => {
      const wasAsked = screen.includes("Yes");
      screen += chunk;
      if (wasAsked || !screen.includes("Yes")) return;
      meanwhile?.();
      child.stdin.write(key);
    });
    const [status] = await once(child, "close");
    return { status, screen };
  }

  test.runIf(hasScript)("yes releases the text, and a bare Enter does not", async () => {
    const { project } = await holding();
    expect(await approve(project, "\r")).toMatchObject({
      status: 1,
      screen: expect.stringContaining(MARKER),
    });
    expect(statusOf(project).held).toBe(1);
    expect((await approve(project, "y")).status).toBe(0);
    expect(statusOf(project)).toMatchObject({ sealed: false, held: 0 });
    expect(project.read("task_plan.md")).toBe(MARKED_PLAN);
  });

  test.runIf(hasScript)("text that changes while the person reads stays held", async () => {
    const { project } = await holding();
    const meanwhile = () =>
      project.write({ "task_plan.md": project.read("task_plan.md").replace(MARKER, "Swapped") });
    expect((await approve(project, "y", { meanwhile })).screen).toContain("still held");
    expect(statusOf(project).held).toBe(1);
  });

  test
    .runIf(hasScript)
    .each([
      "CLAUDECODE",
      "CODEX_THREAD_ID",
      "OPENCODE",
      "KILO",
      "CURSOR_AGENT",
      "CODEBUDDY_SESSION_ID",
      "PLANKEEP_CONVERSATION",
    ])("a terminal with %s set is an agent's, and is refused", async (name) => {
    const { status, screen } = await approve((await holding()).project, "y", { env: { [name]: "1" } });
    expect({ status, screen }).toEqual({ status: 1, screen: expect.stringContaining("an agent's shell") });
  });

  test.runIf(hasScript)("a person picks entries by id", async () => {
    const { project } = await holding(`${MARKER}\n- [ ] Another`);
    const { screen } = await approve(project, "y", { args: "approve 2.4" });
    expect(screen).not.toContain(MARKER);
    expect(statusOf(project).heldIds).toEqual(["2.3"]);
  });

  test.runIf(hasScript)(
    "what a person types in a command is trusted, even while an exposed conversation works",
    async () => {
      const { project, agent } = await holding();
      await agent.prompt();
      await approve(project, "", { args: 'add 2 "Typed by a person"' });
      project.run(["add", "2", "Piped by anyone"]);
      expect((await agent.shell()).context).toMatch(/2.4 Typed by a person\n.*\nHeld: 2 \(2.3, 2.5\)/);
    },
  );

  test.runIf(hasScript)(
    "the notice names an unknown program, and one command declares it local",
    async () => {
      const project = scratch({ "task_plan.md": PLAN });
      async function work(task) {
        const agent = await conversationIn(project).begin();
        await agent.shell("frobnicate --all");
        await agent.plankeep("add", "2", task);
        return (await agent.stop()).notice;
      }
      expect(await work("First")).toContain("run `plankeep local frobnicate` in a terminal");
      expect(project.run(["local", "frobnicate"]).status).toBe(1);
      await approve(project, "", { args: "local frobnicate" });
      await work("Second");
      expect(statusOf(project).heldIds).toEqual(["2.3"]);
    },
  );

  test("a pipe is refused", async () => {
    const { project } = await holding();
    expect(project.run(["approve"], { input: "y\n" })).toMatchObject({ status: 1, stdout: "" });
  });
});
