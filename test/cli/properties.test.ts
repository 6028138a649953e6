import fc from "fast-check";
import { expect, test } from "vitest";
import { plankeep } from "../../src/library.ts";
import { phaseFromSpec } from "../../src/plan/editing/template.ts";
import { project } from "./project.ts";

const COMMANDS = [
  "done",
  "start",
  "block",
  "skip",
  "reopen",
  "add",
  "edit",
  "move",
  "remove",
  "note",
  "undo",
];
const BY_HAND = ["type", "delete", "rewrap"];
const index = fc.nat(50);
const steps = fc.array(fc.tuple(fc.constantFrom(...COMMANDS, ...BY_HAND), index, index), {
  minLength: 8,
  maxLength: 20,
});

/** Each task's text holds a word that is its own for good. */
const identity = ({ text }) => /w\d+/.exec(text)?.[0];

test("through commands and hand edits, an id keeps its meaning, undo restores the bytes, and an open box is never finished", async () => {
  const run = async (script) => {
    const { root, env, read, write } = project();
    const keep = plankeep({ cwd: root, env });
    const phases = ["A: first w1 here; then w2 here", "B: last w3 here"].map(phaseFromSpec);
    let plan = await keep.new({ goal: "Goal", phases });
    const meanings = new Map();
    const undoable = [];
    for (const [count, [step, a, b]] of script.entries()) {
      const tasks = plan.phases.flatMap((phase) => phase.tasks);
      // In a phase where no line has an id, ids are positions, which commands guard in another way.
      for (const task of tasks.filter(({ id }) => read("task_plan.md").includes(`] ${id} `))) {
        expect(identity(task)).toBe(meanings.get(task.id) ?? identity(task));
        meanings.set(task.id, identity(task));
      }
      const [task, other] = [a, b].map((n) => tasks[n % tasks.length]);
      if (!task) break;
      const [id, fresh, before] = [task.id, `new w${count + 10} Promise<T>: shipped`, read("task_plan.md")];
      const line = new RegExp(`^- \\[.\\] .*(?:\\n  .*)*?${identity(task)}\\b.*(?:\\n  .*)*\\n`, "m");
      if (BY_HAND.includes(step)) {
        const edit = {
          type: (old) => `- [ ] typed w${count + 10}\n${old}`,
          delete: () => "",
          rewrap: (old) => old.replace(/(?<=\S) (w\d)/, "\n  $1"),
        };
        write({ "task_plan.md": before.replace(line, edit[step]) });
      } else if (step === "undo") {
        const [old, left] = undoable.at(-1) ?? [];
        if (left === before) {
          await keep.undo();
          expect(read("task_plan.md")).toBe(old);
          undoable.pop();
        } else
          await expect(keep.undo()).rejects.toMatchObject({
            code: left ? "changed-since" : "nothing-to-undo",
          });
      } else if (step !== "move" || other !== task) {
        const input = {
          add: { to: plan.phases[b % plan.phases.length].id, tasks: [fresh] },
          edit: { id, text: `other ${identity(task)} *words*` },
          move: { id, before: other.id },
          note: { kind: "decision", text: fresh },
        };
        await keep[step](input[step] ?? { ids: [id], reason: step === "block" ? "a key" : undefined });
        if (read("task_plan.md") !== before) undoable.push([before, read("task_plan.md")]);
      }
      plan = await keep.status();
      const hasOpenBox = /^- \[ \] (?!.*(?:\n {2}.*)*\(skipped\))/m.test(read("task_plan.md"));
      expect(plan.finished && hasOpenBox).toBe(false);
    }
  };
  await fc.assert(fc.asyncProperty(steps, run), { seed: 20270104, numRuns: 20 });
}, 120_000);
