import type { Command } from "commander";
import type { PhaseOption } from "../../actions/phases.ts";
import { runAction } from "../../actions/run.ts";
import type { Register } from "../register.ts";
import { NOTE_OPTION, planCommand, printUpdate } from "./command.ts";

export const making: Register = (program, machine) => {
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
    .action(async (goal, options) => {
      const from = options.from === "-" ? await (await import("./input.ts")).readStdin() : options.from;
      const input = { ...options, goal, from, name: options.plan, phases: options.phase ?? options.check };
      printUpdate(options, await runAction(machine, "new", input));
    });

  withPhases(
    planCommand(program, "add", "Add tasks to a phase, or add a phase", [
      'add 2 "Handle timeouts" "Document the header"',
      'add 2 --check "npm test"',
      'add --phase "Release: changelog; tag"',
    ]),
  )
    .argument("[phase]", 'a phase\'s id or title, or a new phase as "Title: task; task"')
    .argument("[tasks...]", "tasks to add to it")
    .option(...NOTE_OPTION)
    .action(async (to, tasks, options) => {
      const input = { ...options, to, tasks, phases: options.phase ?? options.check };
      printUpdate(options, await runAction(machine, "add", input));
    });
};

/** A `--check` belongs to the `--phase` before it, so both go into one list, in order. */
function withPhases(command: Command): Command {
  const given: PhaseOption[] = [];
  const collect = (name: PhaseOption["name"]) => (value: string) => {
    given.push({ name, value });
    return given;
  };
  return command
    .option("--phase <spec>", 'a phase, as "Title: task; task"; repeat it for each', collect("phase"))
    .option(
      "--check <command>",
      "a command that proves the phase just named; together they replace its old checks",
      collect("check"),
    );
}
