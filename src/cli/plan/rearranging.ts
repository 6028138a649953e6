import { runAction } from "../../actions/run.ts";
import { NOTE_OPTION, type PlanCommand, printUpdate } from "./command.ts";

const ENTRY_HELP = "a phase (2), a task (2.3), or a rule, decision or error (R1, D1, E1)";

export const rearranging = {
  edit: {
    summary: "Reword the goal, a phase, a task or a note",
    examples: ['edit 2.3 "Cache for an hour"', 'edit goal "Limit logins only"'],
    operands: { "<id>": `goal, ${ENTRY_HELP}`, "<text...>": "the new text" },
    options: NOTE_OPTION,
    run: async (machine, [id = "", ...words], options) =>
      printUpdate(options, await runAction(machine, "edit", { ...options, id, text: words.join(" ") })),
  },
  move: {
    summary: "Put a phase, a task or a note somewhere else",
    examples: ["move 2.3 --before 1.1"],
    operands: { "<id>": ENTRY_HELP },
    options: {
      "--before <id>": "put it before this one",
      "--after <id>": "put it after this one",
      ...NOTE_OPTION,
    },
    run: async (machine, [id = ""], options) =>
      printUpdate(options, await runAction(machine, "move", { ...options, id })),
  },
  remove: {
    summary: "Delete phases, tasks, notes or a check; the log keeps their text",
    examples: ["remove 2.3 R1", 'remove 2 --check "npm test"'],
    operands: { "<ids...>": ENTRY_HELP },
    options: { "--check <command>": "delete only this check of the phase", ...NOTE_OPTION },
    run: async (machine, ids, options) =>
      printUpdate(options, await runAction(machine, "remove", { ...options, ids })),
  },
  undo: {
    summary: "Take back the last command's change; repeat it to go further back",
    examples: ["undo"],
    run: async (machine, _, options) => printUpdate(options, await runAction(machine, "undo", options)),
  },
} satisfies Record<string, PlanCommand>;
