import { join } from "node:path";
import { errorCode } from "../error.ts";
import type { Machine } from "../machine.ts";
import { filesChangedSince } from "../plan/checks/project-files.ts";
import { verdictsIn } from "../plan/checks/verdict.ts";
import { PROGRESS_FILE } from "../plan/files/project.ts";
import { latestProgress } from "../plan/journal/read.ts";
import { journalsOf } from "../recite/journals.ts";
import { type Recollection, stillFailing } from "../recite/recollection.ts";
import { DATA_NOTICE, resumeText } from "../recite/resume.ts";
import { selectionFor } from "../recite/selection.ts";
import { statsOf } from "../state/disk.ts";
import { readRecord, recordFile } from "../state/records.ts";
import type { Judged } from "../trust/door.ts";
import { readWords } from "../trust/words.ts";
import { currentItems, notePositions } from "./positions.ts";
import { type PlanOptions, planJson } from "./report.ts";
import { maySeeHeld } from "./shown.ts";
import { targetPlace } from "./target.ts";

const LOG_ENTRIES = 3;

export async function resume(machine: Machine, options: PlanOptions) {
  const { failing, todos } = recollected(machine);
  const place = await targetPlace(machine, options.plan, "read").catch((error) => {
    if (errorCode(error) !== "no-plan" || (!failing && todos.length === 0)) throw error;
  });
  if (!place) {
    const lines = [
      "There is no plan.",
      ...(failing ? [`Still failing: ${failing.text}`] : []),
      ...todos.map(({ text }) => `Todo: ${text}`),
    ];
    return { text: lines.join("\n") };
  }

  const selection = selectionFor(machine, place);
  const { plan, view } = selection;
  notePositions(machine, place, plan, [...plan.phases, ...currentItems(plan)]);
  const [planAt = 0, logAt] = [place.file, join(place.dir, PROGRESS_FILE)].map(
    (file) => statsOf(file)?.mtimeMs,
  );
  const changed = filesChangedSince(place.root, machine.env, logAt ?? planAt);
  const { findings, results } = journalsOf(place);
  const progress = latestProgress(place, LOG_ENTRIES);
  const words = readWords(machine, place);
  // A checkout sets a file's time anew, so the log's own times come first.
  const changedAt = Date.parse(progress.entries.at(-1)?.at ?? "") || Math.max(planAt, logAt ?? 0);
  const age = machine.now() - (planAt > (logAt ?? planAt) + 60_000 ? planAt : changedAt);
  return {
    notice: DATA_NOTICE,
    ...planJson({ id: place.id, path: place.path, plan, view }, verdictsIn(place, machine.env)),
    rules: plan.rules.map(({ text }) => text),
    decisions: plan.decisions.map(({ text }) => text),
    errors: plan.errors.map(({ text }) => text),
    words,
    findings: findings.entries,
    moreFindings: findings.more,
    progress: progress.entries,
    moreProgress: progress.more,
    changed: changed.files.map(({ path, stats }) => ({ path, deleted: !stats })),
    text: resumeText(selection, { findings, results, words, changed, age, failing, todos }),
  };
}

/** What hooks have noted for the calling conversation. A clean one is not shown what an exposed one worded. */
function recollected(machine: Machine): { failing?: Judged; todos: Judged[] } {
  const conversation = machine.caller?.kind === "agent" ? machine.caller.conversation : undefined;
  const { failures = [], todos = [] } =
    (conversation && readRecord<Recollection>(recordFile(machine, "context", conversation))) || {};
  const isShown = (each: Judged | null | undefined): each is Judged =>
    Boolean(each && (each.isTrusted || maySeeHeld(machine)));
  return { failing: [stillFailing(failures)].find(isShown), todos: todos.filter(isShown) };
}
