import { runAction } from "../../actions/run.ts";
import type { Register } from "../register.ts";
import { NOTE_OPTION, type Printing, planCommand, printResult, printUpdate } from "./command.ts";

const ID_HELP = "phases (2) or tasks (2.3), by id or by a piece of their text";

export const updating: Register = (program, machine) => {
  const mark = (verb: "done" | "start" | "skip" | "reopen") => async (ids: string[], options: Printing) =>
    printUpdate(options, await runAction(machine, verb, { ...options, ids }));

  planCommand(program, "done", "Close tasks, or phases with all their tasks, and say what is next", [
    "done 1.1 1.2",
    'done 2 --note "Chose a token bucket"',
  ])
    .argument("<ids...>", ID_HELP)
    .option(...NOTE_OPTION)
    .action(mark("done"));

  planCommand(program, "start", "Mark work as in progress; with no id, take the plan out of draft", [
    "start 2.1",
    "start",
  ])
    .argument("[ids...]", ID_HELP)
    .option(...NOTE_OPTION)
    .action(mark("start"));

  planCommand(program, "block", "Park a task or phase that waits on something", [
    'block 2.3 "waiting for an API key"',
  ])
    .argument("<id>", "a phase (2) or a task (2.3)")
    .argument("<why...>", "what it waits on")
    .option(...NOTE_OPTION)
    .action(async (id, why, options) =>
      printUpdate(
        options,
        await runAction(machine, "block", { ...options, ids: [id], reason: why.join(" ") }),
      ),
    );

  planCommand(program, "skip", "Close work that will not be done", [
    'skip 3 --note "Not needed with the new API"',
  ])
    .argument("<ids...>", ID_HELP)
    .option(...NOTE_OPTION)
    .action(mark("skip"));

  planCommand(program, "reopen", "Make closed or blocked work pending again", ["reopen 2.3"])
    .argument("<ids...>", ID_HELP)
    .option(...NOTE_OPTION)
    .action(mark("reopen"));

  planCommand(program, "note", "Save a finding, a rule, a decision, an error or progress", [
    'note rule "Do not change the public API"',
    'note finding "The limit is 60 a minute" --source https://example.com/docs',
    'note error "Mocking the clock broke the pool; do not retry"',
  ])
    .argument("<kind>", "finding, rule, decision, error or progress")
    .argument("<text...>", "what to save")
    .option("--source <url>", "where it came from")
    .action(async (kind, words, options) => {
      const saved = await runAction(machine, "note", { ...options, kind, text: words.join(" ") });
      printResult(options, saved, ({ file, id }) => `Saved the ${kind}${id ? ` as ${id}` : ""} in ${file}.`);
    });

  planCommand(program, "verify", "Run a phase's check and record the result", [
    "verify -- npm test",
    "verify -- sh -c 'npm test && npm run lint'",
  ])
    .usage("[options] -- <command...>")
    .argument("<command...>", "the command that a phase names as its check")
    .action(async (command, options) => {
      const update = await runAction(machine, "verify", { ...options, command, toStderr: options.json });
      // The verdict comes last, where `| tail -1` finds it.
      printResult(options, update, ({ next, summary }) => `${next}\n${summary}`);
      if (!update.passed) process.exitCode = 1;
    });
};
