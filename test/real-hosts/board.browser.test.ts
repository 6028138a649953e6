import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { held, numbered, planText, simplePlan, spawnBoard } from "../board/project.ts";
import { openPage } from "../browser.ts";
import { scratch } from "../scratch.ts";

const SOON = { timeout: 20_000 };

async function visit(project, options) {
  const board = await spawnBoard(project);
  const page = await openPage(options);
  const complaints = [];
  const origins = new Set();
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.goto(board.url);
  await page.getByText("Live", { exact: true }).waitFor();
  return { ...board, page, complaints, origins };
}

test("an update keeps the chosen plan, the reader's place, the focus and the folds", async () => {
  const plan = planText(
    "Ship the parser",
    ["Study", "complete", "[x] Read the grammar"],
    ["Build", "in_progress", ...numbered(80, (n) => `[ ] Job ${n}.`)],
  );
  const project = scratch({ ".planning/m/task_plan.md": plan });
  const { page, complaints } = await visit(project);
  await page.locator("#phase-1 summary").click();
  const reading = page.locator("#phases").getByText("Job 50.");
  await reading.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const before = await reading.boundingBox();

  project.write({
    ".planning/a/task_plan.md": simplePlan("A newcomer"),
    ".planning/.active_plan": "a",
    ".planning/m/task_plan.md": plan
      .replace("[ ] Job 1.", "[x] Job 1.")
      .replace("Job 2.", "Job 2. (blocked: no key)\n- [ ] A step in between"),
  });
  await page.locator("#blocked").getByText("no key").waitFor();

  expect(await page.locator("#task-1\\.1").isVisible()).toBe(true);
  expect(await page.locator("#task-2\\.1").getByRole("img").getAttribute("aria-label")).toBe("Complete");
  expect(await page.getByRole("link", { name: "A newcomer" }).isVisible()).toBe(true);
  expect(await page.locator("h1").textContent()).toBe("Ship the parser");
  expect(Math.abs((await reading.boundingBox()).y - before.y)).toBeLessThan(1);
  expect(await page.locator("#phase-1 summary:focus").count()).toBe(1);
  expect(complaints).toEqual([]);
});

test("a page that followed a whole task equals one that was loaded at its end", async () => {
  const project = scratch({ ".git/HEAD": "" });
  const { page } = await visit(project);
  const main = page.locator("main");
  expect(await main.textContent()).toContain("No plan yet");
  const steps = [
    [["new", "Ship it", "--phase", "Study: read; ask", "--phase", "Build: write"], "On phase 1"],
    [["note", "finding", "The limit is 60", "--source", "https://docs.test/limits"], "docs.test/limits"],
    [["block", "1.2", "nobody answers"], "nobody answers"],
    [["note", "decision", "Go without an answer"], "Go without an answer"],
    [["skip", "1.2", "--note", "not needed"], "0 of 3 tasks, 1 skipped"],
    [["done", "1", "--note", "Studied enough"], "On phase 2"],
  ];
  for (const [args, shown] of steps) {
    expect(project.run(args).stderr).toBe("");
    await expect.poll(() => main.textContent(), SOON).toContain(shown);
  }
  await page.locator("#timeline").getByText("Studied enough").waitFor();
  const followed = await page.locator("body").textContent();
  await page.reload();
  expect(await page.locator("body").textContent()).toBe(followed);
});

test("folds and the reader's place outlast block, start and a reworded title", async () => {
  const steps = (phase) => numbered(30, (n) => `[ ] Job ${n} of ${phase}.`);
  const project = scratch({
    "task_plan.md": planText(
      "Ship it",
      ["Study", "complete", "[x] Read the grammar"],
      ["Build", "pending", ...steps("building")],
      ["Test", "pending", ...steps("testing")],
      ["Release", "pending", ...steps("releasing")],
    ),
  });
  const { page } = await visit(project);
  for (const phase of [1, 2]) await page.locator(`#phase-${phase} summary`).click();
  const reading = page.locator("#phases").getByText("Job 20 of testing.");
  await reading.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const { y } = await reading.boundingBox();
  const reword = (from, to) =>
    project.write({ "task_plan.md": project.read("task_plan.md").replace(from, to) });
  const changes = [
    [() => project.run(["start", "2.1"]), "Started 2.1"],
    [() => project.run(["block", "2", "no key"]), "no key"],
    [() => reword(/: (Study|Build|Test)$/gm, ": $1 with care"), "Test with care"],
    [() => reword("Ship it", `Ship it ${"soon ".repeat(60)}`), "soon soon"],
  ];
  for (const [change, shown] of changes) {
    change();
    await expect.poll(() => page.locator("main").textContent(), SOON).toContain(shown);
    expect(await page.$$eval(".phase", (all) => all.map(({ open }) => open))).toEqual([
      true,
      false,
      true,
      true,
    ]);
    expect(Math.abs((await reading.boundingBox()).y - y)).toBeLessThan(1);
  }
});

test("a stopped board says so, with the age of the page and what to do", async () => {
  const { page, stop } = await visit(scratch({ "task_plan.md": simplePlan("Ship it") }));
  await stop();
  const banner = page.locator(".outdated");
  await expect
    .poll(() => banner.textContent(), SOON)
    .toMatch(/^Out of date.* seconds? ago.*Run “plankeep board”/);
  expect(await page.title()).toMatch(/^Out of date · Ship it/);
  await page.clock.setFixedTime(Date.now() + 2.5 * 3600_000);
  await expect.poll(() => banner.textContent(), SOON).toContain("2 hours ago");
});

test("a page carries on after each restart, under a new secret, and with its folds", async () => {
  const project = scratch({ "task_plan.md": simplePlan("Ship it") });
  const { page, ...first } = await visit(project);
  await page.locator("#phase-1 summary").click();
  let board = first;
  for (const goal of ["Ship it soon", "Ship it now"]) {
    const { url, stop } = board;
    await stop();
    await page.locator(".outdated").waitFor();
    project.write({ "task_plan.md": simplePlan(goal) });
    board = await spawnBoard(project);
    await page.locator(".outdated").waitFor({ state: "detached" });
    expect([await page.title(), page.url()]).toEqual([`${goal} · plankeep`, `${board.url}?plan=root`]);
    expect((await fetch(url)).status).toBe(403);
  }
  expect(await page.locator("#phases").getByText("Polish it").isVisible()).toBe(false);
});

test("a page does not join another project's board on its port", async () => {
  const { page, url, stop } = await visit(scratch({ "task_plan.md": simplePlan("Ship it") }));
  await stop();
  await spawnBoard(scratch({ "task_plan.md": simplePlan("Another") }), ["--port", new URL(url).port]);
  await page.getByText("Open the address that it printed").waitFor();
  expect(await page.locator("h1").textContent()).toBe("Ship it");
});

test("the page follows a plan into the archive, and leads on from one that was deleted", async () => {
  const project = scratch({
    "task_plan.md": simplePlan("First"),
    ".planning/b/task_plan.md": simplePlan("Second"),
    ".planning/.active_plan": "root",
  });
  const { page } = await visit(project);
  expect(project.run(["archive", "--plan", "root"]).stderr).toBe("");
  await page.getByText("This plan was archived").waitFor();
  expect(await page.locator("h1").textContent()).toBe("First");

  await page.getByRole("link", { name: "Second" }).click();
  await page.waitForURL(/plan=b$/);
  rmSync(join(project.root, ".planning/b"), { recursive: true });
  await page.getByText("The plan “Second” is gone").waitFor();
  expect(await page.locator("h1").textContent()).toBe("First");
  project.write({ ".planning/b/task_plan.md": simplePlan("Second") });
  await page.locator("#gone").waitFor({ state: "detached" });
  expect(await page.locator("h1").textContent()).toBe("Second");
});

test("a pass turns stale when a file changes, and fresh when the change is undone", async () => {
  const project = scratch({
    "task_plan.md": planText("Ship it", ["Build", "in_progress", "[ ] Write it", "**Check:** `node -v`"]),
    "code.js": "one",
  });
  project.run(["verify", "--", "node", "-v"]);
  const { page } = await visit(project);
  for (const [code, verdict] of [
    ["one", "passed"],
    ["two", "stale"],
    ["one", "passed"],
  ]) {
    project.write({ "code.js": code });
    await expect.poll(() => page.locator(".check .chip").textContent(), SOON).toBe(verdict);
  }
});

test("a fold shows what the model is told after a compaction, and follows a new rule", async () => {
  const project = scratch({ "task_plan.md": simplePlan("Ship it") });
  const { page } = await visit(project);
  await page.getByText("After a compaction").click();
  project.write({ "task_plan.md": `${simplePlan("Ship it")}\n## Rules\n- Add no dependency\n` });
  for (const part of ["#rules", "#brief"]) await page.locator(part).getByText("Add no dependency").waitFor();
});

test("plain steps and findings written by hand show, plans with one goal differ, and an empty plan is open", async () => {
  const { page } = await visit(
    scratch({
      "task_plan.md": planText("Ship it", ["Release", "pending", "Tag it", "Announce it"]),
      "findings.md":
        "A first remark.\n\n## Cost\nPer call:\n\n| A |\n|-|\n| a cent |\n\n```\nmake\n  all\n```\n",
      ".planning/again/task_plan.md": simplePlan("Ship it"),
      ".planning/empty/task_plan.md": "",
    }),
  );
  expect(await page.locator("#phases li").allInnerTexts()).toEqual(["Tag it", "Announce it"]);
  const findings = await page.locator("#findings li > :first-child").allInnerTexts();
  expect(findings).toEqual(["make\n  all", "a cent", "Per call:", "A first remark."]);
  expect(await page.locator("nav .where").allInnerTexts()).toEqual(["root", "again"]);
  expect(await page.locator("nav h2").allInnerTexts()).toEqual(["Open 3"]);
});

test("text stays text, on load and in an update, and nothing is asked of another origin", async () => {
  const marker = `"><img src=marker.png id=marker> &amp;`;
  const code = `\`${marker}\``;
  const project = scratch({ "task_plan.md": simplePlan(`Goal ${code}`) });
  const { page, url, complaints, origins } = await visit(project);
  expect(await page.title()).toContain(marker);

  project.write({
    "task_plan.md": planText(`Goal ${code}`, [`Phase ${code}`, "pending", held(`[ ] Task\u202e ${code}`)]),
  });
  project.run(["note", "finding", marker, "--source", `https://docs.test/"><b/id=marker>`]);
  project.run(["note", "progress", marker]);
  for (const part of ["h1", "nav", "#held", "#brief", "#phases", "#findings", "#timeline"]) {
    await expect.poll(() => page.locator(part).textContent(), SOON).toContain(marker);
  }
  expect(await page.locator("#held mark").textContent()).toBe("<U+202E>");
  expect(await page.locator("#marker").count()).toBe(0);
  expect([...origins]).toEqual([new URL(url).origin]);
  expect(complaints).toEqual([]);
});

test("the keyboard alone chooses a plan and folds a phase", async () => {
  const { page } = await visit(
    scratch({ "task_plan.md": simplePlan("First"), ".planning/b/task_plan.md": simplePlan("Second") }),
  );
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Tab", "Tab", "Enter");
  await page.waitForURL(/plan=b$/);
  expect(await page.locator("h1").textContent()).toBe("Second");
  expect(await page.locator("#phases").getByText("Polish it").isVisible()).toBe(true);
  await press("Tab", "Enter", "Tab", "Enter");
  expect(await page.locator("#phases").getByText("Polish it").isVisible()).toBe(false);
});

test("the page follows the colour scheme, and fits a narrow window", async () => {
  const long = "a".repeat(300);
  const project = scratch({
    "task_plan.md": planText(long, [
      long,
      "complete",
      held(`[ ] ${long} (blocked: ${long})`),
      `**Check:** \`${long}\``,
    ]),
    ".planning/b/task_plan.md": simplePlan("Second"),
    ".planning/.active_plan": "root",
    "findings.md": `- ${long}\n`,
    "progress.md": `- ${long}\n`,
  });
  const { page } = await visit(project, { viewport: { width: 320, height: 640 } });
  const spilling = await page.$$eval("html, section", (all) =>
    all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.id),
  );
  expect(spilling).toEqual([]);

  const brightnessIn = async (colorScheme) => {
    await page.emulateMedia({ colorScheme });
    return page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
  };
  expect(await brightnessIn("light")).toBeGreaterThan(220);
  expect(await brightnessIn("dark")).toBeLessThan(40);
});
