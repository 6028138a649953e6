/** Random lives of a plan: commands, edits by hand and rewrapping, in any order. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdits, namedIn } from "../../src/plan/editing/edit.ts";
import { addPhase, extendPhase } from "../../src/plan/editing/extend.ts";
import { setMarks } from "../../src/plan/editing/held-marks.ts";
import { addNote } from "../../src/plan/editing/notes.ts";
import { move, remove } from "../../src/plan/editing/rearrange.ts";
import { reword } from "../../src/plan/editing/reword.ts";
import { changeStatus } from "../../src/plan/editing/status.ts";
import { renderPlan } from "../../src/plan/editing/template.ts";
import { isFinished, itemsOf, NOTE_KINDS, textOf } from "../../src/plan/model.ts";
import { readPlan } from "../../src/plan/reading/entries.ts";

const TAILS = [
  "plain words that go on",
  "Promise<User> state: shipped",
  "1.5 GB (done)",
  "a *b* | c_ — 完成",
  "Note: see it",
];
const STATUSES = ["complete", "complete", "complete", "pending", "in_progress", "blocked", "skipped"];

/** Each entry carries a word such as `k7` through all its rewordings, which says who it is whatever its id. */
const keyOf = (text) => /\bk\d+\b/.exec(text)?.[0];
const among = (things, pick) => things[pick % things.length];
const tasksOf = (plan) => plan.phases.flatMap(({ tasks }) => tasks);
const linesOf = (text) => text.split("\n").filter(Boolean);

/** Each gives an editor, and the entries whose lines it may change. */
const COMMANDS = {
  status({ plan }, a, b) {
    const [item, status] = [among(itemsOf(plan), a), among(STATUSES, b)];
    const reason = status === "blocked" ? "needs a key first" : undefined;
    return item && [changeStatus({ ids: [item.id], status, reason }), item];
  },
  addTask: ({ plan, fresh }, a, b) => plan.phases[0] && [extendPhase(among(plan.phases, a).id, [fresh(b)])],
  addPhase: ({ fresh }, a, b) => [addPhase({ title: fresh(a), tasks: [{ text: fresh(b) }] })],
  addNote: ({ fresh }, a, b) => [addNote(among(NOTE_KINDS, a), fresh(b), "2027-01-03")],
  reword({ plan }, a, b) {
    const entry = among(namedIn(plan), a);
    return entry && [reword(entry.id, `${among(TAILS, b)} ${keyOf(textOf(entry))}`), entry];
  },
  move({ plan }, a, b) {
    const peers = among([tasksOf(plan), tasksOf(plan), plan.phases, plan.rules], a + b);
    const [entry, other] = [among(peers, a), among(peers, b)];
    return entry !== other && [move(entry.id, a % 2 ? "before" : "after", other.id)];
  },
  remove({ plan }, a) {
    const entry = among(namedIn(plan), a);
    return entry && [remove([entry.id]), entry];
  },
};

const TASK = /^- \[[ x]\] \d.*(?:\n {2}.*)*\n/gm;
const atTask = (text, pick, change) => {
  const found = among([...text.matchAll(TASK)], pick);
  return found
    ? text.slice(0, found.index) + change(found[0]) + text.slice(found.index + found[0].length)
    : text;
};

const BY_HAND = {
  insert: ({ text, fresh }, a) => atTask(text, a, (line) => `- [ ] typed ${fresh(0)}\n${line}`),
  tick: ({ text }, a) => atTask(text, a, (line) => line.replace("[ ]", "[x]")),
  delete: ({ text }, a) => atTask(text, a, () => ""),
  mark({ text, entries }, a) {
    const chosen = among(entries.slice(1), a)?.text;
    return Buffer.from(
      setMarks(Buffer.from(text), {}, (entry) => entry.marked || entry.text === chosen),
    ).toString();
  },
  rewrap: ({ text }, a) => text.replace(/^- .*(?:\n {2}.*)*/gm, (item) => wrapped(item, 24 + (a % 60))),
};

/** As Prettier does it: no break within code or a comment, nor before a word that would start a block. */
function wrapped(item, width) {
  const [first, ...words] = item.match(/^- (?:\[.\] )?\S+|(?:`[^`]*`|<!--.*?-->|\S)+/g);
  const fits = (text, word) =>
    text.length - text.lastIndexOf("\n") + word.length <= width || /^[-+*>|]|^\d+[.)]$/.test(word);
  return words.reduce((text, word) => text + (fits(text, word) ? " " : "\n  ") + word, first);
}

const step = fc.tuple(
  fc.constantFrom(...Object.keys(COMMANDS), "status", "status", ...Object.keys(BY_HAND)),
  fc.nat(999),
  fc.nat(999),
);

test("an id keeps its meaning, an edit keeps other lines and marks, and an open box keeps the plan open", () => {
  const lives = fc.property(fc.array(step, { maxLength: 24, size: "max" }), (steps) => {
    let count = 0;
    const fresh = (pick) => `${among(TAILS, pick)} k${++count}`;
    const phase = () => ({ title: fresh(0), tasks: [{ text: fresh(1) }, { text: fresh(2) }] });
    let text = renderPlan({ goal: "Export", phases: [phase(), phase()], rules: [fresh(3)] });
    const meanings = new Map();

    for (const [name, a, b] of steps) {
      const before = { text, fresh, ...readPlan(text) };
      for (const entry of namedIn(before.plan)) meanings.set(entry.id, keyOf(textOf(entry)));
      const [editor, touched] = COMMANDS[name]?.(before, a, b) || [];
      if (editor)
        text = applyEdits(Buffer.from(text), [editor], { usedIds: () => meanings.keys() }).bytes.toString();
      else if (BY_HAND[name]) text = BY_HAND[name](before, a);
      const { plan, entries } = readPlan(text);

      // A file that has lost all its ids but one may go by position, which the commands guard in another way.
      if ((text.match(TASK) ?? []).length < 2) return;
      for (const entry of namedIn(plan))
        expect(keyOf(textOf(entry))).toBe(meanings.get(entry.id) ?? keyOf(textOf(entry)));

      const held = new Set(before.entries.flatMap((entry) => (entry.marked && keyOf(entry.text)) || []));
      if (name !== "mark")
        for (const entry of entries.filter((each) => keyOf(each.text)))
          expect(entry.marked).toBe(held.has(keyOf(entry.text)));
      if (name === "rewrap") expect(plan).toEqual(before.plan);
      if (editor) expectOtherLinesKept(before.text, text, touched);
      if (/^- \[ \]/m.test(text) && !text.includes("skipped")) expect(isFinished(plan)).toBe(false);
    }
  });
  fc.assert(lives, { seed: 20270104, numRuns: 100 });
});

function expectOtherLinesKept(before, after, touched) {
  const own = [touched, ...(touched?.tasks ?? [])].flatMap((entry) => (entry ? keyOf(textOf(entry)) : []));
  const others = before
    .match(/^\S.*(?:\n {2}.*)*/gm)
    .filter((lines) => !own.includes(keyOf(lines)) && !lines.includes("**Status:**"));
  expect(linesOf(after)).toEqual(expect.arrayContaining(others.flatMap(linesOf)));
}
