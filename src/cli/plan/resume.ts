import { type PlanOptions, planJson } from "../../actions/report.ts";
import { targetPlace } from "../../actions/target.ts";
import type { Machine } from "../../machine.ts";
import { loadPlan } from "../../plan/files/load.ts";
import { DATA_NOTICE, gatherBrief, resumeText } from "../../recite/resume.ts";
import { viewSeal } from "../../trust/view.ts";
import { print, printJson } from "../output.ts";

export async function run(machine: Machine, options: PlanOptions & { json?: boolean }): Promise<void> {
  const place = await targetPlace(machine, options.plan, "read");
  const plan = loadPlan(place);
  const view = viewSeal(machine, place, plan);
  const brief = gatherBrief(machine, place);
  if (!options.json) return print(resumeText(place, plan, view, brief));
  printJson({
    notice: DATA_NOTICE,
    ...planJson({ id: place.id, path: place.path, plan, view }),
    decisions: plan.decisions.map(({ text }) => text),
    errors: plan.errors.map(({ text }) => text),
    findings: brief.findings.entries,
    progress: brief.progress.entries,
    changed: brief.changed,
  });
}
