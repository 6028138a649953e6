import { resolve } from "node:path";
import { checksum } from "../checksum.ts";
import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { oneLine } from "../markdown/inline.ts";
import { importPlan } from "../plan/editing/import.ts";
import { type NewPlan, renderPlan } from "../plan/editing/template.ts";
import { claimFolder, datedName, isRootFree } from "../plan/files/create.ts";
import { clearHistory } from "../plan/files/history.ts";
import { loadPlan } from "../plan/files/load.ts";
import { FINDINGS_FILE, findProject, type Place, placeOf, ROOT_ID } from "../plan/files/project.ts";
import { decodeText, readNamedFile } from "../plan/files/read.ts";
import { headOf, isOffTrunk, repositoryAround } from "../plan/files/repository.ts";
import { refuseIfTooLarge } from "../plan/files/save.ts";
import { setActivePlan, setGate } from "../plan/files/settings.ts";
import { type PhaseInput, phasesAfter } from "./phases.ts";
import { type Update, updateOf } from "./report.ts";
import { appendToJournal, appendToLog, writePlanFile } from "./write.ts";

export interface NewInput extends PhaseInput {
  readonly goal?: string;
  /** Free-form Markdown to take the plan from: a file's path, or the bytes themselves. */
  readonly from?: string | Uint8Array;
  /** Asks for a folder, named after this in place of the goal. */
  readonly name?: string;
  readonly draft?: boolean;
  readonly gate?: boolean;
}

export async function create(machine: Machine, input: NewInput): Promise<Update> {
  const imported = input.from === undefined ? undefined : importFrom(machine, input.from);
  const plan = {
    ...imported,
    goal: input.goal ?? (imported?.goal || imported?.phases[0]?.title || ""),
    phases: phasesAfter(imported?.phases ?? [], input),
    draft: input.draft ?? imported?.draft,
  };
  const place = createIn(machine, findProject(machine.cwd, machine.env), plan, input.name);
  if (input.gate) setGate(place, true);
  return updateOf(machine, place, loadPlan(place), ({ id, path }) => {
    const created = `Created ${path}, findings.md and progress.md${id === ROOT_ID ? "" : ` (--plan ${id})`}.`;
    return plan.draft
      ? `${created}\nIt is a draft. Once the user agrees, \`plankeep start\` records that.`
      : created;
  });
}

/** Creates a plan's three files: at the root for a project's first plan on its trunk, else in a new folder. Nothing is overwritten. */
export function createIn(machine: Machine, root: string, plan: NewPlan, name?: string): Place {
  if (!oneLine(plan.goal))
    throw new PlankeepError("usage", "A plan needs a goal.", 'Give it first: `plankeep new "<goal>"`.');
  const bytes = Buffer.from(renderPlan(plan));
  refuseIfTooLarge(bytes.length);
  /** Of several processes that try one place at once, one gets `true`. */
  const writeAt = (place: Place) =>
    writePlanFile(machine, place, place.file, (found) => ({ bytes: found ?? bytes, isNew: !found })).isNew;

  const branch = branchTag(root);
  const atRoot = name === undefined && !branch && isRootFree(root) && writeAt(placeOf(root, ROOT_ID));
  const folder = datedName(name ?? plan.goal, machine.now()) + (name === undefined ? branch : "");
  const place = atRoot ? placeOf(root, ROOT_ID) : claimFolder(root, folder);
  if (!atRoot) writeAt(place);
  clearHistory(place);
  appendToJournal(machine, place, FINDINGS_FILE, "");
  // These ids are never given out again, even if their lines are deleted by hand.
  const lastIds = plan.phases.map(
    ({ tasks }, index) => `${index + 1}${tasks.length > 0 ? `.${tasks.length}` : ""}`,
  );
  const upTo = lastIds.length > 0 ? `, up to ${lastIds.join(", ")}` : "";
  appendToLog(machine, place, `${plan.draft ? "Drafted" : "Made"} the plan${upTo}.`);
  if (!atRoot) setActivePlan(place);
  return place;
}

/** Off the trunk a plan needs a path that no other branch will choose, even for the same goal on the same day. */
function branchTag(root: string): string {
  const repository = repositoryAround(root);
  if (!repository || !isOffTrunk(repository)) return "";
  return `-${checksum(headOf(repository).branch ?? repository.top)
    .toString(16)
    .slice(-4)}`;
}

function importFrom({ cwd }: Machine, from: string | Uint8Array): NewPlan {
  const isPath = typeof from === "string";
  const plan = importPlan(decodeText(isPath ? readNamedFile(resolve(cwd, from)) : from));
  if (plan.goal || plan.phases.length > 0) return plan;
  throw new PlankeepError(
    "empty-plan",
    `There is no plan in ${isPath ? from : "standard input"}.`,
    "Give --from some Markdown with a title or steps.",
  );
}
