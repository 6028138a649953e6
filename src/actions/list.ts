import { existsSync } from "node:fs";
import { sep } from "node:path";
import { version } from "../../package.json";
import { bestEffort, errorCode } from "../error.ts";
import type { Machine } from "../machine.ts";
import { placeById } from "../plan/files/choose.ts";
import { everyPlace } from "../plan/files/discover.ts";
import { loadPlan } from "../plan/files/load.ts";
import { isArchived, isOurs, type Place, SEAL_FILE } from "../plan/files/project.ts";
import { EMPTY_PLAN, isFinished } from "../plan/model.ts";
import { stampOf, statsOf } from "../state/disk.ts";
import { readRecord, recordFile, writeRecord } from "../state/records.ts";
import { mayHoldAnywhere, NOTHING_HELD, viewSeal } from "../trust/view.ts";
import { type PlanOptions, tally } from "./report.ts";
import { namesFor, type Shown, shownTo } from "./shown.ts";
import { targetPlace, targetProject } from "./target.ts";

export interface ListInput extends PlanOptions {
  /** Includes archived plans. */
  readonly all?: boolean;
}

export type Listed = Row & { readonly active: boolean };

type Row = ReturnType<typeof rowOf>;

/** The rows of plans that had nothing held, by the stamps of their files. */
interface Remembered {
  readonly version: string;
  readonly rows: Record<string, Row>;
}

/** Fewer plans than this are read afresh in about the time that remembering them would take. */
const WORTH_REMEMBERING = 10;
/** A write within one tick of the file system's clock can leave a stamp as it was. */
const SETTLED_MS = 2000;

export async function list(
  machine: Machine,
  { plan, all }: ListInput,
): Promise<{ plans: Listed[]; archivedLeftOut: number }> {
  const root = targetProject(machine);
  const every =
    plan === undefined ? everyPlace(root, { inPackages: true }) : [placeById(root, plan, machine.cwd)];
  const places = all || plan !== undefined ? every : every.filter((place) => !isArchived(place));
  const rows =
    places.length < WORTH_REMEMBERING
      ? places.map((place) => rowOf(machine, place))
      : rememberedRows(machine, root, places);
  const finished = new Map(places.map(({ id }, index) => [id, rows[index]?.finished]));
  const isOver = (place: Place) => finished.get(place.id) ?? rowOf(machine, place).finished;
  // Where no one plan is meant, none is marked.
  const meant = await targetPlace(machine, undefined, "read", isOver).catch(() => undefined);
  const plans = places.flatMap((place, index) => {
    const row = { ...(rows[index] as Row), active: place.id === meant?.id };
    // Other tools' folders hold documents too.
    return isOurs(place) || row.phases > 0 || row.error || row.active || plan !== undefined ? row : [];
  });
  return { plans, archivedLeftOut: every.length - places.length };
}

/** Old plans seldom change, and parsing them is nearly all the work. */
function rememberedRows(machine: Machine, root: string, places: readonly Place[]): Row[] {
  const file = recordFile(machine, "listing", root);
  const record = readRecord<Remembered>(file);
  const known = (record?.version === version && record.rows) || {};
  const mayHold = mayHoldAnywhere(machine, root);
  const holdsNothing = (place: Place) =>
    (!mayHold && !existsSync(place.dir + sep + SEAL_FILE)) ||
    bestEffort(() => viewSeal(machine, place).held.length) === 0;
  const kept: Remembered["rows"] = {};
  const rows = places.map((place) => {
    const stats = statsOf(place.file);
    const key = `${place.id} ${stampOf(stats)} ${place.sideFile ? stampOf(statsOf(place.sideFile)) : ""}`;
    const row = known[key] && holdsNothing(place) ? known[key] : rowOf(machine, place);
    if (stats && stats.ctimeMs < machine.now() - SETTLED_MS && !row.sealed && !row.error) kept[key] = row;
    return row;
  });
  // A sandbox may keep us from private state, which only makes the next list slower.
  if (Object.keys(kept).some((key) => !known[key]))
    bestEffort(() => writeRecord(file, { version, rows: kept }));
  return rows;
}

function rowOf(machine: Machine, place: Place) {
  const { id, path, plan, view, error } = tryShowing(machine, place);
  const { done, skipped, total } = tally(plan.phases);
  return {
    id,
    path,
    format: place.format,
    goal: plan.goal,
    phases: total,
    closed: done + skipped,
    skipped,
    draft: plan.status === "draft",
    finished: !error && isFinished(plan),
    archived: isArchived(place),
    sealed: view.held.length > 0,
    held: view.held.length,
    error,
  };
}

/** One plan that cannot be read does not hide the others. */
function tryShowing(machine: Machine, place: Place): Shown & { error?: string } {
  try {
    return shownTo(machine, place, loadPlan(place));
  } catch (error) {
    return {
      ...namesFor(machine, place),
      plan: EMPTY_PLAN,
      view: NOTHING_HELD,
      error: errorCode(error) ?? "unexpected",
    };
  }
}
