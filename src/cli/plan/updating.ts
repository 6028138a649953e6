import type { NoteInput } from "../../actions/note.ts";
import { runAction } from "../../actions/run.ts";
import { NOTE_OPTION, type PlanCommand, printResult, printUpdate } from "./command.ts";

function marking(
  verb: "done" | "start" | "skip" | "reopen",
  summary: string,
  examples: readonly string[],
): PlanCommand {
  return {
    summary,
    examples,
    operands: {
      [verb === "start" ? "[ids...]" : "<ids...>"]:
        "phases (2) or tasks (2.3), by id or by a piece of their text",
    },
    options: NOTE_OPTION,
    run: async (machine, ids, options) =>
      printUpdate(options, await runAction(machine, verb, { ...options, ids })),
  };
}

export const updating = {
  done: marking("done", "Close tasks, or phases with all their tasks, and say what is next", [
    "done 1.1 1.2",
    'done 2 --note "Chose a token bucket"',
  ]),
  start: marking("start", "Mark work as in progress; with no id, take the plan out of draft", [
    "start 2.1",
    "start",
  ]),
  block: {
    summary: "Park a task or phase that waits on something",
    examples: ['block 2.3 "waiting for an API key"'],
    operands: { "<id>": "a phase (2) or a task (2.3)", "<why...>": "what it waits on" },
    options: NOTE_OPTION,
    run: async (machine, [id = "", ...why], options) =>
      printUpdate(
        options,
        await runAction(machine, "block", { ...options, ids: [id], reason: why.join(" ") }),
      ),
  },
  skip: marking("skip", "Close work that will not be done", ['skip 3 --note "Not needed with the new API"']),
  reopen: marking("reopen", "Make closed or blocked work pending again", ["reopen 2.3"]),
  note: {
    summary: "Save a finding, a rule, a decision, an error or progress",
    examples: [
      'note rule "Do not change the public API"',
      'note finding "The limit is 60 a minute" --source https://example.com/docs',
      'note error "Mocking the clock broke the pool; do not retry"',
    ],
    operands: { "<kind>": "finding, rule, decision, error or progress", "<text...>": "what to save" },
    options: { "--source <url>": "where it came from" },
    async run(machine, [kind, ...words], options) {
      const saved = await runAction(machine, "note", {
        ...options,
        kind: kind as NoteInput["kind"],
        text: words.join(" "),
      });
      printResult(options, saved, ({ file, id }) => `Saved the ${kind}${id ? ` as ${id}` : ""} in ${file}.`);
    },
  },
  verify: {
    summary: "Run a phase's check and record the result",
    examples: ["verify -- npm test", "verify -- sh -c 'npm test && npm run lint'"],
    usage: "[options] -- <command...>",
    operands: { "<command...>": "the command that a phase names as its check" },
    async run(machine, command, options) {
      const update = await runAction(machine, "verify", { ...options, command, toStderr: options.json });
      // The verdict comes last, where `| tail -1` finds it.
      printResult(options, update, ({ next, summary }) => `${next}\n${summary}`);
      if (!update.passed) process.exitCode = 1;
    },
  },
} satisfies Record<string, PlanCommand>;
