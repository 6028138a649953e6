import { describe, expect, test } from "vitest";
import { HOSTS } from "../../src/hosts/index.ts";
import { GOAL, MARKED_PLAN, MARKER, PLAN } from "../sample.ts";
import { scratch } from "../scratch.ts";

/** Mastra Code's hooks deliver nothing, and its plugin is tested in the real host. */
const IDS = HOSTS.map(({ id }) => id).filter((id) => id !== "mastra-code");

describe.each(IDS)("%s", async (id) => {
  const { default: player } = await import(`./players/${id}.ts`);

  async function begin(files = { "task_plan.md": PLAN }) {
    const project = scratch(files);
    const host = player(project, "first");
    return { project, host, opening: (await host.start()) + (await host.prompt("Go on.")) };
  }
  async function overCalls(host, count) {
    let heard = "";
    for (let call = 0; call < count; call++) heard += await host.shell("ls");
    return heard;
  }
  const mentions = (text) => text.split(GOAL).length - 1;

  test("recites once at start, once in ten calls, and again after compaction", async () => {
    const { host, opening } = await begin();
    expect(mentions(opening)).toBe(1);
    expect(mentions(await overCalls(host, 9))).toBe(0);
    expect(mentions(await overCalls(host, 1))).toBe(1);
    expect(mentions((await host.compact()) + (await host.shell("ls")))).toBe(1);
  });

  test("is silent with no plan", async () => {
    const { host, opening } = await begin({});
    expect(opening + (await host.web()) + (await overCalls(host, 11))).toBe("");
  });

  test("recites what a clean conversation writes", async () => {
    const { project, host } = await begin();
    await host.shell("npm test");
    project.write({ "task_plan.md": MARKED_PLAN });
    expect(await host.shell("ls")).toContain(MARKER);
  });

  test.each([
    ["a web call", (host) => host.web()],
    ["curl", (host) => host.shell("curl example.test")],
  ])("never repeats what is written after %s", async (_, contact) => {
    const { project, host } = await begin();
    await contact(host);
    project.write({ "task_plan.md": MARKED_PLAN });
    const heard = (await overCalls(host, 11)) + (await host.compact());
    await host.stop();
    const next = player(project, "second");
    const later = (await next.start()) + (await next.prompt("Go on."));
    for (const text of [heard, later]) {
      expect(text).toContain(GOAL);
      expect(text).not.toContain(MARKER);
    }
  });

  test("with no start seen, recites the plan that was there and holds what is added", async () => {
    const project = scratch({ "task_plan.md": PLAN });
    await new Promise((resolve) => setTimeout(resolve, 20));
    const host = player(project, "unseen");
    expect(await host.shell("ls")).toContain(GOAL);
    project.write({ "task_plan.md": MARKED_PLAN });
    expect(await host.shell("ls")).toContain("Held: 1 (2.3)");
  });

  test("with no plan, compaction brings back the words, the failing command and the todos", async () => {
    const { host } = await begin({});
    await host.prompt("Leave the public API alone.");
    await host.todo?.("Write the parser");
    for (const command of ["npm test", "npm run lint"]) await host.fail(command);
    await host.shell("npm run lint");
    const heard = (await host.compact()) + (await host.shell("ls"));
    expect(heard).toContain("Still failing: npm test");
    expect(heard.includes("Leave the public API alone.")).toBe(!host.keepsPrompts);
    expect(heard.includes("Write the parser")).toBe(host.todo !== undefined);
  });

  test("never brings back what an exposed conversation worded", async () => {
    const { host } = await begin();
    await host.web();
    await host.todo?.(MARKER);
    await host.fail(`npm test -- ${MARKER}`);
    await host.prompt(`<task-notification>${MARKER}</task-notification>`);
    const heard = (await host.compact()) + (await host.shell("ls"));
    expect(heard).toContain("A command is still failing");
    expect(heard).not.toContain(MARKER);
  });

  test("keeps no prompt from a host that an agent started", async () => {
    const project = scratch({ "task_plan.md": PLAN });
    const host = player(
      { ...project, machine: { ...project.machine, env: { CODEX_THREAD_ID: "outer" } } },
      "inner",
    );
    await host.start();
    await host.prompt(MARKER);
    const heard = (await host.compact()) + (await host.shell("ls"));
    expect(heard).toContain(GOAL);
    expect(heard).not.toContain(MARKER);
  });

  test("says once that a command keeps failing in the same way", async () => {
    const { host } = await begin({});
    let heard = "";
    for (let run = 0; run < 5; run++) heard += await host.fail("npm test");
    expect(heard.match(/failed in the same way/g)).toHaveLength(1);
  });

  test("carries the gate's nudge", async () => {
    const { project, host } = await begin({ "task_plan.md": PLAN, ".mode": "gate" });
    await host.shell("plankeep done 2.1");
    project.run(["done", "2.1"]);
    const nudge = await host.stop();
    expect(nudge).toContain("2.2 Handle dates");
    // Some hosts send it back as a prompt.
    await host.prompt(nudge);
    expect((await host.compact()) + (await host.shell("ls"))).not.toContain("gate is on");
  });
});
