import type { PhaseInput } from "../../actions/phases.ts";
import { runAction } from "../../actions/run.ts";
import { NOTE_OPTION, type Options, type PlanCommand, printUpdate } from "./command.ts";

const PHASE_OPTIONS = {
  "--phase <spec>": 'a phase, as "Title: task; task"; repeat it for each',
  "--check <command>": "a command that proves the phase just named; repeat it for each",
};

export const making = {
  new: {
    summary: "Create task_plan.md, findings.md and progress.md",
    examples: [
      'new "Add rate limiting" --phase "Design: pick a store; set limits" --phase "Build: middleware" --check "npm test"',
      "new --from plan.md",
    ],
    operands: { "[goal]": "what is to be achieved, in one sentence" },
    options: {
      ...PHASE_OPTIONS,
      "--from <file>": "take the plan from free-form Markdown; - reads standard input",
      "--draft": "mark it as awaiting the user's consent, which `start` records",
      "--gate": "keep the agent going while unblocked work remains",
    },
    async run(machine, [goal], options) {
      const from = options.from === "-" ? await (await import("./input.ts")).readStdin() : options.from;
      printUpdate(
        options,
        await runAction(machine, "new", {
          ...options,
          ...(await phasesIn(options)),
          goal,
          from,
          name: options.plan,
        }),
      );
    },
  },
  add: {
    summary: "Add tasks to a phase, set its checks, or add a phase",
    examples: [
      'add 2 "Handle timeouts" "Document the header"',
      'add 2 --check "npm test"',
      'add --phase "Release: changelog; tag"',
    ],
    operands: {
      "[phase]": 'a phase\'s id or title, or a new phase as "Title: task; task"',
      "[tasks...]": "tasks to add to it",
    },
    options: { ...PHASE_OPTIONS, ...NOTE_OPTION },
    run: async (machine, [to, ...tasks], options) =>
      printUpdate(
        options,
        await runAction(machine, "add", { ...options, ...(await phasesIn(options)), to, tasks }),
      ),
  },
} satisfies Record<string, PlanCommand>;

async function phasesIn({ phaseOptions }: Options): Promise<PhaseInput> {
  const { phaseFromSpec } = await import("../../plan/editing/template.ts");
  const checks: string[] = [];
  const phases = [];
  for (const { name, value = "" } of phaseOptions) {
    if (name === "--phase") phases.push({ ...phaseFromSpec(value), checks: [] as string[] });
    else (phases.at(-1)?.checks ?? checks).push(value.trim());
  }
  return { checks, phases };
}
