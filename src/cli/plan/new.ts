import { resolve } from "node:path";
import { PlankeepError } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import { importPlan } from "../../plan/editing/import.ts";
import { createPlan } from "../../plan/files/create.ts";
import { loadPlan } from "../../plan/files/load.ts";
import { findProject, ROOT_ID } from "../../plan/files/project.ts";
import { decodeText } from "../../plan/files/read.ts";
import { setGate } from "../../plan/files/settings.ts";
import type { PlanOptions } from "./index.ts";
import { readNamedFile, readStdin } from "./input.ts";
import { type PhaseOptions, phasesFrom } from "./phase-options.ts";
import { reportUpdate } from "./report.ts";

interface Options extends PlanOptions, PhaseOptions {
  readonly from?: string;
  readonly draft?: boolean;
  readonly gate?: boolean;
}

export async function run(machine: Machine, goal: string | undefined, options: Options): Promise<void> {
  const { from } = options;
  const imported =
    from === undefined
      ? undefined
      : importPlan(decodeText(from === "-" ? await readStdin() : readNamedFile(resolve(machine.cwd, from))));
  if (imported && !imported.goal && imported.phases.length === 0) {
    throw new PlankeepError(
      "empty-plan",
      `There is no plan in ${from === "-" ? "standard input" : from}.`,
      "Give --from some Markdown with a title or steps.",
    );
  }
  const phases = phasesFrom(options, imported?.phases);
  const plan = {
    ...imported,
    goal: goal ?? (imported?.goal || imported?.phases[0]?.title || ""),
    phases,
    draft: options.draft ?? imported?.draft,
  };
  const place = createPlan(findProject(machine.cwd, machine.env), plan, machine.now(), options.plan);
  if (options.gate) setGate(place, true);
  reportUpdate(machine, place, loadPlan(place), options, ({ id, path }) => {
    const created = `Created ${path}, findings.md and progress.md${id === ROOT_ID ? "" : ` (--plan ${id})`}.`;
    return plan.draft
      ? `${created}\nIt is a draft. Once the user agrees, \`plankeep start\` records that.`
      : created;
  });
}
