import { resolve } from "node:path";
import type { Machine } from "../machine.ts";
import { loadPlan } from "../plan/files/load.ts";
import { gateIsOn } from "../plan/files/mode.ts";
import { placeOfFile } from "../plan/files/project.ts";
import { decodeText, readNamedFile } from "../plan/files/read.ts";
import { parsePlan } from "../plan/reading/parse.ts";
import { NOTHING_HELD } from "../trust/view.ts";
import { type PlanOptions, type PlanReport, planJson } from "./report.ts";
import { type Shown, shownTo } from "./shown.ts";
import { targetPlace } from "./target.ts";

export interface StatusInput extends PlanOptions {
  /** Any file, to be read as a plan. */
  readonly file?: string;
}

export interface PlanStatus extends PlanReport {
  readonly gate: boolean;
}

export async function status(machine: Machine, options: StatusInput): Promise<PlanStatus> {
  const place = options.file === undefined ? await targetPlace(machine, options.plan, "read") : undefined;
  const shown = place ? shownTo(machine, place, loadPlan(place)) : shownFile(machine, options.file ?? "");
  return { ...planJson(shown), gate: place !== undefined && gateIsOn(place) };
}

/** Naming a plan's file is no way around the seal. */
function shownFile(machine: Machine, path: string): Shown {
  const file = resolve(machine.cwd, path);
  const plan = parsePlan(decodeText(readNamedFile(file)));
  const place = placeOfFile(file);
  return place ? { ...shownTo(machine, place, plan), path } : { id: path, path, plan, view: NOTHING_HELD };
}
