import { mkdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { catalogOf } from "../../src/board/catalog.ts";
import { drawPage } from "../../src/board/page/document.ts";
import { findPlace } from "../../src/plan/files/choose.ts";
import { loadPlan } from "../../src/plan/files/load.ts";
import { MAX_PLAN_BYTES } from "../../src/plan/files/read.ts";
import { scratch, writeFiles } from "../scratch.ts";
import { approveAll, held, numbered, planText, simplePlan } from "./project.ts";

vi.mock("../../src/plan/files/load.ts", { spy: true });

function board(files) {
  const project = scratch(files);
  const catalog = catalogOf(project.machine, project.root);
  const source = (query = "") => drawPage(catalog, new URLSearchParams(query));
  /** The words of the section with this id, or of the element with this name. */
  const text = (part, query) =>
    new RegExp(`<section id="${part}".*?</section>|<${part}[ >].*?</${part}>`, "s")
      .exec(source(query))?.[0]
      .replace(/(<[^>]*>)+/g, " ")
      .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))
      .replace(/ +/g, " ")
      .trim();
  return { ...project, source, text };
}

describe("a plan", () => {
  test("shows what is blocked, with the reason, and what no check backs", () => {
    const { text } = board({
      "task_plan.md": planText(
        "Ship it",
        ["Test", "complete", "[x] Write tests", "**Check:** `npm test`"],
        [
          "Lint",
          "complete",
          "[x] Fix style",
          "**Check:** `npm run lint` (passed 2026-05-04T10:00:00Z, 3 files)",
        ],
        ["Release", "in_progress", "[ ] Publish (blocked: no token)", "[ ] Announce"],
      ),
    });
    expect(text("blocked")).toBe("Blocked 1 3.1 Publish no token");
    expect(text("unverified")).toBe(
      "Unverified 1 1 Test Marked complete, but npm test has no pass on record.",
    );
    expect(text("phases")).toMatch(/npm test not run .* npm run lint passed May \d, 2026.* 3.2 Announce/);
    expect(text("nav")).toContain("Ship it 2/3 phases 1 blocked 1 unverified");
  });

  test("shows its rules, counts what was skipped apart, and keeps a secret out of a check", () => {
    const { text } = board({
      "task_plan.md": `${planText(
        "Ship it",
        ["Test", "complete", "[x] Write tests", "[ ] Fuzz (skipped)"],
        ["Port", "skipped"],
        ["Release", "pending", "**Check:** `API_TOKEN=sesame make`", "**Check:** `make docs`"],
      )}\n## Rules\n- Add no dependency\n`,
    });
    expect(text("rules")).toContain("Add no dependency");
    expect(text("main")).toContain("1 of 3 phases, 1 skipped 1 of 2 tasks, 1 skipped");
    expect(text("phases")).toContain("API_TOKEN=[secret] make not run Check make docs not run");
  });

  test("names a line that keeps it open", () => {
    const { text } = board({
      "task_plan.md": `${planText("Ship it", ["All", "complete", "[x] Do it"])}\n\`\`\`\n`,
    });
    expect(text("doubts")).toMatch(/line \d+ has a code fence that is never closed/);
    expect(text("nav")).toMatch(/^Open 1/);
  });

  test("shows held entries with nothing hidden, and in the words of status, until they are approved", () => {
    const project = board({
      "task_plan.md": simplePlan("Ship it").replace("Polish it", held("Polish\u200b it\u{e0041}")),
    });
    const [why] = project.run(["status"]).stdout.match(/1 entry is held.*?read it\./);
    expect(project.text("held")).toContain(`Held 1 task 1.2: Polish <U+200B> it <U+E0041> ${why}`);
    expect(project.text("held")).toMatch(/plankeep approve --plan root$/);
    expect(project.text("brief")).toContain("Ship it");
    expect(project.text("brief")).not.toContain("Polish");
    approveAll(project);
    expect(project.text("held")).toBeUndefined();
    expect(project.text("nav")).not.toContain("held");
    expect(project.text("brief")).toContain("Polish");
  });

  test("keeps an odd name out of the command that approves it", () => {
    const project = board({ ".planning/a; echo b/task_plan.md": simplePlan(held("Ship it")) });
    const [, handle] = /--plan (@\d+)$/.exec(project.text("held"));
    expect(findPlace(project.root, handle).id).toBe("a; echo b");
  });

  test("that is long opens where the work is, and every task is on some page", () => {
    const tasks = numbered(1000, (n) => `[${n < 700 ? "x" : " "}] Job ${n}.`);
    const { source, text } = board({ "task_plan.md": planText("Ship it", ["All", "in_progress", ...tasks]) });
    expect(text("phases")).toMatch(/Job 700\..*Page 3 of 4/);
    expect(source()).toContain('data-address="?plan=root&#38;phases=3"');
    const shown = numbered(4, (page) => text("phases", `phases=${page}`).match(/Job \d+\./g));
    expect(shown.flat()).toEqual(numbered(1000, (n) => `Job ${n}.`));
    expect(text("phases", "phases=99")).toContain("Page 4 of 4");
    expect(text("phases", "phases=x")).toContain("Page 1 of 4");
  });

  test("says how much of a very long line is left out", () => {
    const { text } = board({
      "task_plan.md": planText("Ship it", ["All", "pending", `[ ] ${"a".repeat(5000)}`]),
    });
    expect(text("phases")).toContain("and 3,000 more characters");
  });
});

describe("findings and the timeline", () => {
  test("come newest first, and only a web address becomes a link", () => {
    const { run, source, text } = board({ "task_plan.md": simplePlan("Ship it") });
    run(["note", "finding", "Limits are per key", "--source", "https://docs.test/limits"]);
    run(["note", "finding", "Retries are free", "--source", "javascript:void 0"]);
    run(["note", "progress", "Read the docs"]);
    expect(text("findings")).toMatch(
      /Retries are free.*javascript:void 0.*Limits are per key.*https:\/\/docs.test\/limits/,
    );
    expect(source().match(/href="\w+:[^"]*"/g)).toEqual(['href="https://docs.test/limits"']);
    expect(text("timeline")).toMatch(/\d\d:\d\d Read the docs/);
  });

  test("show older entries on request, up to a limit", () => {
    const { text } = board({
      "task_plan.md": simplePlan("Ship it"),
      "findings.md": numbered(600, (n) => `- Fact ${n}.\n`).join(""),
    });
    expect(text("findings")).toMatch(/Fact 596\. Show older$/);
    expect(text("findings", "findings=25")).toMatch(/Fact 576\. Show older$/);
    expect(text("findings", "findings=9999")).toMatch(/Fact 101\. The rest is in findings.md.$/);
  });

  test("do not follow a link out of the project", () => {
    const { base, root, source, text } = board({ "task_plan.md": simplePlan("Ship it") });
    writeFiles(base, { "private.md": "- A private line\n" });
    symlinkSync(join(base, "private.md"), join(root, "findings.md"));
    expect(source()).not.toContain("A private line");
    expect(text("findings")).toContain("outside the project");
    expect(text("phases")).toContain("Polish it");
  });
});

describe("several plans", () => {
  const FILES = {
    "task_plan.md": planText("First", ["All", "complete", "[x] Do it"]),
    ".planning/b/task_plan.md": simplePlan("Second"),
    ".planning/c/task_plan.md": simplePlan("Third"),
  };

  test("open on the active plan, or else on one that is under way", () => {
    const { text, write } = board(FILES);
    expect(text("h1")).toBe("Second");
    write({ ".planning/.active_plan": "c\n" });
    expect(text("h1")).toBe("Third");
  });

  test("are grouped, and a plan stays on show when it is archived", () => {
    const { root, text } = board(FILES);
    mkdirSync(join(root, ".planning/archive"));
    renameSync(join(root, ".planning/c"), join(root, ".planning/archive/c"));
    expect(text("nav")).toMatch(/^Open 1 Second .* Finished 1 First .* Archived 1 Third/);
    expect(text("h1", "plan=c")).toBe("Third");
  });

  test("include other tools' plans, with their paths", () => {
    const { text } = board({
      "specs/001-login/tasks.md": "# Tasks: Login\n\n## Phase 1: Setup\n- [ ] T001 Add the form\n",
    });
    expect(text("nav")).toContain("specs/001-login/tasks.md");
    expect(text("phases", "plan=specs/001-login/tasks.md")).toContain("Add the form");
  });

  test("go on working beside one that cannot be read", () => {
    const { text, write } = board({
      ...FILES,
      ".planning/a/task_plan.md": "x".repeat(MAX_PLAN_BYTES + 1),
      ".planning/a/findings.md": "- Still here\n",
      ".planning/d/task_plan.md/file": "",
    });
    expect(text("h1")).toBe("Second");
    expect(text("nav")).toMatch(/a Cannot be read Second .* d Cannot be read/);
    expect(text("unreadable", "plan=a")).toMatch(/at most 4 MiB.*Move notes/);
    expect(text("findings", "plan=a")).toContain("Still here");
    expect(text("unreadable", "plan=d")).toContain("not a regular file");
    write({ ".planning/a/task_plan.md": simplePlan("Mended") });
    expect(text("h1", "plan=a")).toBe("Mended");
  });

  test("are parsed again only when they change", () => {
    const { source, write } = board(FILES);
    source("plan=b");
    loadPlan.mockClear();
    write({ ".planning/c/task_plan.md": simplePlan("Third, reworded") });
    expect(source("plan=b")).toContain("Third, reworded");
    expect(loadPlan.mock.calls.map(([place]) => place.id)).toEqual(["c"]);
  });
});
