/** The plan commands and their help. Each one's work is in a file of its own, which loads only when it runs. */
import { type Command, InvalidArgumentError } from "commander";
import type { Register } from "../program.ts";
import type { PhaseOption } from "./phase-options.ts";

export interface PlanOptions {
  readonly plan?: string;
  readonly json?: boolean;
}

const ID_HELP = "phases (2) or tasks (2.3)";
const NOTE_OPTION = ["--note <text>", "add this to the entry in progress.md"] as const;

const making: Register = (program, machine) => {
  withPhases(
    planCommand(program, "new", "Create task_plan.md, findings.md and progress.md", [
      'new "Add rate limiting" --phase "Design: pick a store; set limits" --phase "Build: middleware" --check "npm test"',
      "new --from plan.md",
    ]),
  )
    .argument("[goal]", "what is to be achieved, in one sentence")
    .option("--from <file>", "take the plan from free-form Markdown; - reads standard input")
    .option("--draft", "mark it as awaiting the user's consent, which `start` records")
    .option("--gate", "keep the agent going while unblocked work remains")
    .action(async (goal, options) => (await import("./new.ts")).run(machine, goal, options));

  withPhases(
    planCommand(program, "add", "Add tasks to a phase, or add a phase", [
      'add 2 "Handle timeouts" "Document the header"',
      'add 2 --check "npm test"',
      'add --phase "Release: changelog; tag"',
    ]),
  )
    .argument("[phase]", 'a phase\'s id, or a new phase as "Title: task; task"')
    .argument("[tasks...]", "tasks to add to it")
    .action(async (phase, tasks, options) => (await import("./add.ts")).run(machine, phase, tasks, options));
};

const updating: Register = (program, machine) => {
  const update = async (
    verb: "done" | "start" | "block" | "skip" | "reopen",
    ids: string[],
    options: PlanOptions,
    reason?: string,
  ) => (await import("./mark.ts")).run(machine, { verb, ids, reason }, options);

  planCommand(program, "done", "Close tasks, or phases with all their tasks, and say what is next", [
    "done 1.1 1.2",
    'done 2 --note "Chose a token bucket"',
  ])
    .argument("<ids...>", ID_HELP)
    .option(...NOTE_OPTION)
    .action((ids, options) => update("done", ids, options));

  planCommand(program, "start", "Mark work as in progress; with no id, take the plan out of draft", [
    "start 2.1",
    "start",
  ])
    .argument("[ids...]", ID_HELP)
    .option(...NOTE_OPTION)
    .action((ids, options) => update("start", ids, options));

  planCommand(program, "block", "Park a task or phase that waits on something", [
    'block 2.3 "waiting for an API key"',
  ])
    .argument("<id>", "a phase (2) or a task (2.3)")
    .argument("<why...>", "what it waits on")
    .option(...NOTE_OPTION)
    .action((id, why, options) => update("block", [id], options, why.join(" ")));

  planCommand(program, "skip", "Close work that will not be done", [
    'skip 3 --note "Not needed with the new API"',
  ])
    .argument("<ids...>", ID_HELP)
    .option(...NOTE_OPTION)
    .action((ids, options) => update("skip", ids, options));

  planCommand(program, "reopen", "Make closed or blocked work pending again", ["reopen 2.3"])
    .argument("<ids...>", ID_HELP)
    .option(...NOTE_OPTION)
    .action((ids, options) => update("reopen", ids, options));

  planCommand(program, "note", "Save a finding, a decision, an error or progress", [
    'note finding "The limit is 60 a minute" --source https://example.com/docs',
    'note error "Mocking the clock broke the pool; do not retry"',
  ])
    .argument("<kind>", "finding, decision, error or progress")
    .argument("<text...>", "what to save")
    .option("--source <url>", "where it came from")
    .action(async (kind, text, options) =>
      (await import("./note.ts")).run(machine, kind, text.join(" "), options),
    );

  planCommand(program, "verify", "Run a phase's check and record the result", [
    "verify -- npm test",
    "verify -- sh -c 'npm test && npm run lint'",
  ])
    .usage("[options] -- <command...>")
    .argument("<command...>", "the command that a phase names as its check")
    .action(async (command, options) => (await import("./verify.ts")).run(machine, command, options));
};

const reporting: Register = (program, machine) => {
  planCommand(program, "status", "Show progress at a glance", [
    "status --all",
    "status --file docs/plan.md --json",
  ])
    .option("--all", "show the tasks of every phase")
    .option("--file <file>", "read this file instead of the project's plan")
    .action(async (options) => (await import("./status.ts")).run(machine, options));

  planCommand(program, "resume", "Print a brief from which a fresh context can carry on", ["resume"]).action(
    async (options) => (await import("./resume.ts")).run(machine, options),
  );

  planCommand(program, "search", "Search the findings, decisions and errors of every plan", [
    "search token bucket",
  ])
    .argument("<words...>", "words that must all be in one entry, in any letter case")
    .option("--limit <count>", "how many matches to show", positiveCount, 20)
    .action(async (words, options) => (await import("./search.ts")).run(machine, words, options));

  planCommand(program, "statusline", "Print one line for a host's status bar", ["statusline"]).action(
    async (options) => (await import("./statusline.ts")).run(machine, options),
  );
};

const choosing: Register = (program, machine) => {
  planCommand(program, "list", "List the project's plans", ["list --all"])
    .option("--all", "include archived plans")
    .action(async (options) => (await import("./list.ts")).run(machine, options));

  planCommand(program, "use", "Switch to another plan", ["use root"])
    .argument("[id]", "a plan's id, as `list` shows it")
    .action(async (id, options) => (await import("./use.ts")).run(machine, id, options));

  planCommand(program, "archive", "Move a plan to .planning/archive, where search still finds it", [
    "archive",
    "archive root",
  ])
    .argument("[id]", "a plan's id, as `list` shows it")
    .action(async (id, options) => (await import("./archive.ts")).run(machine, id, options));

  planCommand(program, "gate", "Keep the agent going while unblocked work remains", ["gate on"])
    .argument("[state]", "on or off; without it, says which it is")
    .action(async (state, options) => (await import("./gate.ts")).run(machine, state, options));
};

export const planCommands: readonly Register[] = [making, updating, reporting, choosing];

function planCommand(
  program: Command,
  name: string,
  description: string,
  examples: readonly string[],
): Command {
  return program
    .command(name)
    .description(description)
    .option("--plan <id>", "the plan to use, as `list` shows it")
    .option("--json", "print JSON")
    .addHelpText("after", `\nExamples:${examples.map((example) => `\n  plankeep ${example}`).join("")}`);
}

/** A `--check` belongs to the `--phase` before it, so both go into one list, in order. */
function withPhases(command: Command): Command {
  const given: PhaseOption[] = [];
  const collect = (name: PhaseOption["name"]) => (value: string) => {
    given.push({ name, value });
    return given;
  };
  return command
    .option("--phase <spec>", 'a phase, as "Title: task; task"; repeat it for each', collect("phase"))
    .option("--check <command>", "the command that proves the phase just named", collect("check"));
}

function positiveCount(value: string): number {
  if (/^[1-9]\d*$/.test(value)) return Number(value);
  throw new InvalidArgumentError("It must be a whole number, 1 or more.");
}
