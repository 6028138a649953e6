import { resolve } from "node:path";
import type { Machine } from "../machine.ts";
import { loadPlan, readOptionsOf } from "../plan/files/load.ts";
import { gateIsOn } from "../plan/files/mode.ts";
import { placeOfFile } from "../plan/files/project.ts";
import { decodeText, readNamedFile } from "../plan/files/read.ts";
import { itemsOf } from "../plan/model.ts";
import { parsePlan } from "../plan/reading/parse.ts";
import { NOTHING_HELD } from "../trust/view.ts";
import { currentItems, notePositions } from "./positions.ts";
import { type PlanOptions, type PlanReport, planJson, reportOf } from "./report.ts";
import { targetPlace } from "./target.ts";

export interface StatusInput extends PlanOptions {
  /** Any file, to be read as a plan. */
  readonly file?: string;
  /** `false` says that the caller will show only the current phase's tasks. */
  readonly all?: boolean;
}

export interface PlanStatus extends PlanReport {
  readonly gate: boolean;
}

export async function status(machine: Machine, options: StatusInput): Promise<PlanStatus> {
  if (options.file !== undefined) return { ...reportOfFile(machine, options.file), gate: false };
  const place = await targetPlace(machine, options.plan, "read");
  const plan = loadPlan(place);
  notePositions(
    machine,
    place,
    plan,
    options.all === false ? [...plan.phases, ...currentItems(plan)] : itemsOf(plan),
  );
  return { ...reportOf(machine, place, plan), gate: gateIsOn(place) };
}

/** Naming a plan's file is no way around the seal. */
function reportOfFile(machine: Machine, path: string): PlanReport {
  const file = resolve(machine.cwd, path);
  const text = decodeText(readNamedFile(file));
  const place = placeOfFile(file);
  const plan = parsePlan(text, place && readOptionsOf(place));
  if (place) return { ...reportOf(machine, place, plan), path };
  const shown = { id: path, path, plan, view: NOTHING_HELD };
  return planJson(shown, ({ result }) => (result ? (result.passed ? "passed" : "failed") : "not run"));
}
