import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { bestEffort } from "../error.ts";
import type { Machine } from "../machine.ts";
import { loadPlan } from "../plan/files/load.ts";
import { findProject, type Place, placeOf } from "../plan/files/project.ts";
import type { Plan } from "../plan/model.ts";
import { fieldHash, fieldsOf } from "./fields.ts";
import { readLedger, writeLedger } from "./ledger.ts";
import { seal } from "./mark.ts";
import { viewSeal } from "./view.ts";

/**
 * A new git worktree gets a committed plan, but not a seal file that nobody committed.
 * If that plan has text which the main worktree holds, it takes the seal and the ledger from there.
 */
export function inheritSeal(machine: Machine, place: Place, plan: Plan): void {
  // In any other project `.git` is a folder or absent.
  const link = bestEffort(() => readFileSync(join(place.root, ".git"), "utf8"));
  const main = /^gitdir: (.+)[\\/]\.git[\\/]worktrees[\\/]/.exec(link ?? "")?.[1];
  if (main === undefined) return;
  const original = placeOf(findProject(resolve(place.root, main), {}), place.id);
  const held = new Set(bestEffort(() => viewSeal(machine, original, loadPlan(original)).held.map(fieldHash)));
  if (!fieldsOf(place, plan).some((field) => held.has(fieldHash(field)))) return;
  seal(machine, place, { kind: "unknown" });
  writeLedger(machine, place, readLedger(machine, original));
}
