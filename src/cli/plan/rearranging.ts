import { runAction } from "../../actions/run.ts";
import type { Register } from "../register.ts";
import { NOTE_OPTION, planCommand, printUpdate } from "./command.ts";

const ENTRY_HELP = "a phase (2), a task (2.3), or a rule, decision or error (R1, D1, E1)";

export const rearranging: Register = (program, machine) => {
  planCommand(program, "edit", "Reword the goal, a phase, a task or a note", [
    'edit 2.3 "Cache for an hour"',
    'edit goal "Limit logins only"',
  ])
    .argument("<id>", `goal, ${ENTRY_HELP}`)
    .argument("<text...>", "the new text")
    .option(...NOTE_OPTION)
    .action(async (id, words, options) =>
      printUpdate(options, await runAction(machine, "edit", { ...options, id, text: words.join(" ") })),
    );

  planCommand(program, "move", "Put a phase or a task somewhere else; it keeps its id", [
    "move 2.3 --before 1.1",
  ])
    .argument("<id>", ENTRY_HELP)
    .option("--before <id>", "put it before this one")
    .option("--after <id>", "put it after this one")
    .option(...NOTE_OPTION)
    .action(async (id, options) =>
      printUpdate(options, await runAction(machine, "move", { ...options, id })),
    );

  planCommand(program, "remove", "Delete phases, tasks, notes or a check; the log keeps their text", [
    "remove 2.3 R1",
    'remove 2 --check "npm test"',
  ])
    .argument("<ids...>", ENTRY_HELP)
    .option("--check <command>", "delete only this check of the phase")
    .option(...NOTE_OPTION)
    .action(async (ids, options) =>
      printUpdate(options, await runAction(machine, "remove", { ...options, ids })),
    );

  planCommand(program, "undo", "Take back the last command's change; repeat it to go further back", [
    "undo",
  ]).action(async (options) => printUpdate(options, await runAction(machine, "undo", options)));
};
