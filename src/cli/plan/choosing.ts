import { runAction } from "../../actions/run.ts";
import { PlankeepError } from "../../error.ts";
import { output, printJson, printPainted } from "../output.ts";
import { givenTwice, type Options, type PlanCommand, printResult, printUpdate } from "./command.ts";

export const choosing = {
  list: {
    summary: "List the project's plans, other tools' too",
    examples: ["list --all"],
    options: { "--all": "include archived plans" },
    async run(machine, _, options) {
      const listing = await runAction(machine, "list", options);
      if (options.json) printJson(listing.plans);
      else printPainted((await import("./list.ts")).listLines(output(machine.env), listing, options.all));
    },
  },
  use: {
    summary: "Switch to another plan: one of ours, an archived one, or another tool's",
    examples: ["use root", "use specs/001-export/tasks.md"],
    operands: { "[id]": "a plan's id, as `list` shows it, or its path" },
    run: async (machine, [id], options) =>
      printUpdate(options, await runAction(machine, "use", planIn(id, options))),
  },
  archive: {
    summary: "Move a plan to .planning/archive, where search still finds it",
    examples: ["archive", "archive root"],
    operands: { "[id]": "a plan's id, as `list` shows it" },
    async run(machine, [id], options) {
      const archived = await runAction(machine, "archive", planIn(id, options));
      printResult(
        options,
        archived,
        ({ path, finished }) => `Moved the plan to ${path}.${finished ? "" : " It was not finished."}`,
      );
    },
  },
  gate: {
    summary: "Keep the agent going while unblocked work remains",
    examples: ["gate on"],
    operands: { "[state]": "on or off; without it, says which it is" },
    async run(machine, [state], options) {
      const result = await runAction(machine, "gate", { ...options, on: isOn(state) });
      printResult(options, result, ({ gate }) => `The gate is ${gate ? "on" : "off"}.`);
    },
  },
  forget: {
    summary: "Erase the prompts that plankeep has kept",
    examples: ["forget"],
    run: async (machine, _, options) =>
      printResult(options, await runAction(machine, "forget", options), ({ summary }) => summary),
  },
} satisfies Record<string, PlanCommand>;

function planIn(id: string | undefined, { plan = id }: Options): { plan?: string } {
  if (id !== undefined && plan !== id) throw givenTwice("The plan");
  return { plan };
}

function isOn(state: string | undefined): boolean | undefined {
  if (state === undefined) return undefined;
  if (state === "on" || state === "off") return state === "on";
  const fix = "Run `plankeep gate on` or `plankeep gate off`.";
  throw new PlankeepError("usage", `The gate cannot be ${JSON.stringify(state)}.`, fix);
}
