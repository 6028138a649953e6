import fc from "fast-check";
import { expect, test } from "vitest";
import { PlankeepError } from "../../src/error.ts";
import { oneLine } from "../../src/markdown/inline.ts";
import { applyEdits } from "../../src/plan/editing/edit.ts";
import { addPhase, extendPhase } from "../../src/plan/editing/extend.ts";
import { importPlan } from "../../src/plan/editing/import.ts";
import { addNote } from "../../src/plan/editing/notes.ts";
import { changeStatus } from "../../src/plan/editing/status.ts";
import { renderPlan } from "../../src/plan/editing/template.ts";
import { decodeText } from "../../src/plan/files/read.ts";
import { entryOf } from "../../src/plan/journal/entries.ts";
import { journalLine } from "../../src/plan/journal/write.ts";
import { itemsOf, textOf } from "../../src/plan/model.ts";
import { parsePlan } from "../../src/plan/reading/parse.ts";
import { DIALECTS, ENCODINGS } from "./dialects.ts";

const check = (...args) => fc.assert(fc.property(...args), { seed: 20270103, numRuns: 300 });

const PIECES = [
  ..."#>|-*_~`[]()（）:：;,.!&<\\/ \n\t\x1b",
  ...[
    "## ",
    "- ",
    "1. ",
    "[x]",
    "[ ] ",
    "**",
    "~~",
    "```",
    "<!--",
    "-->",
    "<b>",
    "<!-- held -->",
    "1.1 ",
    "D1: ",
    "&lt;",
    "&#35;",
    "---",
    " — ",
    "✅",
    "🔄",
  ],
  ...[
    "Phase 2",
    "Status",
    "Check",
    "Goal",
    "done",
    "DONE",
    "blocked",
    "draft",
    "已完成",
    "word",
    "é",
    "2027-01-03",
    " (source: x)",
  ],
];
const markdown = (maxLength) =>
  fc
    .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength, size: "max" })
    .map((pieces) => pieces.join(""));
const userText = markdown(7).filter((text) => oneLine(text) !== "");
const status = fc.constantFrom("pending", "in_progress", "complete", "blocked", "skipped");
const dialect = fc.constantFrom(...Object.values(DIALECTS));
const change = fc.record({ pick: fc.nat(), status, reason: userText });

function applyChange(bytes, { pick, status, reason }) {
  const items = itemsOf(parsePlan(decodeText(bytes)));
  const ids = items.length > 0 ? [items[pick % items.length].id] : [];
  const edited = applyEdits(bytes, [
    changeStatus({ ids, status, reason: status === "blocked" ? oneLine(reason) : undefined }),
  ]);
  return { ...edited, item: itemsOf(edited.after).find(({ id }) => id === ids[0]) };
}

test("whatever a user writes into a new plan reads back as that text", () => {
  const phase = fc.record({
    title: userText,
    tasks: fc.array(fc.record({ text: userText, status }), { maxLength: 2 }),
    status,
  });
  check(userText, fc.array(phase, { maxLength: 3 }), userText, (goal, phases, decision) => {
    expect(parsePlan(renderPlan({ goal, phases, decisions: [decision] }))).toMatchObject({
      goal: oneLine(goal),
      status: undefined,
      phases: phases.map(({ title, tasks, status }) => ({
        title: oneLine(title),
        status,
        tasks: tasks.map((task) => ({ ...task, text: oneLine(task.text) })),
      })),
      decisions: [{ text: oneLine(decision) }],
    });
  });
});

test("whatever a user adds to a plan reads back as that text", () => {
  check(
    dialect.filter((text) => text !== DIALECTS.table),
    userText,
    (text, added) => {
      const editors = [
        extendPhase("2", [added]),
        addPhase({ title: added, tasks: [] }),
        addNote("decisions", added),
      ];
      const { after } = applyEdits(Buffer.from(text), editors);
      expect([after.phases[1].tasks.at(-1).text, after.phases[3].title, after.decisions[0].text]).toEqual(
        Array(3).fill(oneLine(added)),
      );
    },
  );
});

test("a journal entry reads back as its text and source", () => {
  check(userText, fc.option(fc.webUrl({ withQueryParameters: true }), { nil: undefined }), (text, source) => {
    expect(entryOf(journalLine(0, text, source).slice(2, -1))).toEqual({
      at: "1970-01-01T00:00:00Z",
      text: oneLine(text),
      source,
    });
  });
});

test("any run of status changes takes effect, and changes none of the text that the seal hashes", () => {
  check(
    dialect,
    fc.constantFrom(...Object.values(ENCODINGS)),
    fc.array(change, { maxLength: 5 }),
    (text, encode, changes) => {
      let bytes = encode(text);
      for (const wanted of changes) {
        const edited = applyChange(bytes, wanted);
        expect(edited.item.status).toBe(wanted.status);
        expect(edited.item.reason).toBe(wanted.status === "blocked" ? oneLine(wanted.reason) : undefined);
        expect(itemsOf(edited.after).map(textOf)).toEqual(itemsOf(parsePlan(text)).map(textOf));
        bytes = edited.bytes;
      }
    },
  );
});

test("fuzz: a damaged plan reads and imports, and an edit of it takes effect or is refused", () => {
  const damage = fc.array(fc.tuple(fc.nat(400), fc.nat(5), markdown(4)), { maxLength: 8 });
  check(dialect, damage, change, (clean, cuts, wanted) => {
    const text = cuts.reduce(
      (so, [at, length, piece]) => so.slice(0, at) + piece + so.slice(at + length),
      clean,
    );
    const plan = parsePlan(text);
    for (const said of [plan.goal, ...itemsOf(plan).map(textOf)]) expect(said).not.toMatch(/[\r\n]/);
    expect(parsePlan(renderPlan(importPlan(text))).phases.length).toBeGreaterThanOrEqual(plan.phases.length);
    try {
      expect(applyChange(Buffer.from(text), wanted).item?.status ?? wanted.status).toBe(wanted.status);
    } catch (error) {
      if (!(error instanceof PlankeepError)) throw error;
    }
  });
});
