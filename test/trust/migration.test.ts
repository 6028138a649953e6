import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { keyOf } from "../../src/key.ts";
import { placeOf } from "../../src/plan/files/project.ts";
import { approve } from "../../src/trust/approval.ts";
import { readHistory } from "../../src/trust/exposure.ts";
import { viewSeal } from "../../src/trust/view.ts";
import { MARKER } from "../sample.ts";
import { scratch, writeFiles } from "../scratch.ts";
import { conversationIn, statusOf } from "../session/conversation.ts";
import stored from "./fixtures/stored-by-0.1.0.json";

const SECOND = "2027-01-04-logs";
/** Its work is on record until an hour after the fixture was made. */
const [, MADE_AT] = /"startedAt":(\d+)/.exec(Object.values(stored).join());
const [DURING, AFTER] = [() => Number(MADE_AT) + 60_000, () => Number(MADE_AT) + 48 * 3_600_000];

/**
 * All that 0.1.0 wrote, with its paths put back. The conversation "exposed" sealed the first plan and is in a new turn.
 * The conversation "clean" made the second.
 */
function released(shelves = /./) {
  const project = scratch();
  for (const [name, text] of Object.entries(stored).filter(
    ([name]) => name.startsWith("project/") || shelves.test(name),
  )) {
    const [, folder, path] = /(\w+)\/(.*)/.exec(name);
    const keyed = path
      .replace("{key of the project}", keyOf(project.root))
      .replace("{key of the second plan}", keyOf(join(project.root, ".planning", SECOND)));
    const content = text.replaceAll("{project}", JSON.stringify(project.root).slice(1, -1));
    writeFiles(folder === "home" ? project.home : project.root, { [keyed]: content });
  }
  return project;
}

const heard = async (project, PLAN_ID, now = AFTER) =>
  (await conversationIn(project, { env: { PLAN_ID }, now }).start("clear")).context;

test("what a sealed plan's ledger had stays trusted, and the rest is held and marked, notes and findings too", async () => {
  const project = released();
  expect(statusOf(project, "--plan", "root").heldIds).toEqual([expect.stringMatching(/^1\./), "D1", "D2"]);
  const said = await heard(project, "root");
  expect(said).toMatch(/Ship the importer[\s\S]*quotes; .*dates\nCheck: npm test/);
  expect(said).not.toContain(MARKER);
  expect(project.read("task_plan.md").match(/<!-- held -->/g)).toHaveLength(3);
  expect(project.read("findings.md")).toContain("<!-- held -->");
  expect(project.run(["resume", "--plan", "root"]).stdout).toContain("Stream the rows (held)");
});

test("an open plan stays trusted, decisions too, although an exposed conversation is at work", async () => {
  expect(await heard(released(), SECOND, DURING)).toMatch(/Tidy the logs[\s\S]*Keep warnings/);
});

test("conversations keep their exposure, their plan and their work", async () => {
  const project = released();
  expect(readHistory(project.machine, "clean")).toEqual({ started: true });
  expect(readHistory(project.machine, "exposed").exposure.cause).toEqual({ kind: "call", tool: "WebFetch" });
  expect(await conversationIn(project, { conversation: "exposed", now: DURING }).compact()).toContain(
    "Ship the importer",
  );

  const unseen = released();
  const file = `.planning/${SECOND}/task_plan.md`;
  unseen.write({ [file]: unseen.read(file).replace("levels", MARKER) });
  expect(await heard(unseen, SECOND, DURING)).not.toContain(MARKER);
});

test("with no ledger all is held privately, a person's later edit is not, and the seal file goes once nothing is", async () => {
  const project = released(/^$/);
  const before = project.read("task_plan.md");
  expect(await heard(project, "root")).not.toMatch(new RegExp(`Ship the importer|${MARKER}`));
  expect(project.read("task_plan.md")).toBe(before);
  project.write({ "task_plan.md": before.replace("quotes", "Typed by a person") });
  expect(await heard(project, "root")).toContain("Typed by a person");
  expect(existsSync(join(project.root, ".plan-sealed"))).toBe(true);

  const place = placeOf(project.root, "root");
  approve(project.machine, place, viewSeal(project.machine, place).held);
  expect(await heard(project, "root")).toContain(`${MARKER} task`);
  expect(existsSync(join(project.root, ".plan-sealed"))).toBe(false);
  expect(project.read("findings.md")).toContain("<!-- held -->");
});
