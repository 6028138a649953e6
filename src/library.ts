/** The commands for a program to call. */
import { resolve } from "node:path";
import { changePlan } from "./actions/change.ts";
import { createIn } from "./actions/new.ts";
import { ACTION_NAMES, type ActionName, type InputOf, type ResultOf, runAction } from "./actions/run.ts";
import { differences, type Wording } from "./actions/wording.ts";
import { agentShell } from "./hosts/agent-shell.ts";
import { type Env, homeIn, type Machine } from "./machine.ts";
import { type Editor, type Named, namedIn, onlyIn, type Edited as Rewritten } from "./plan/editing/edit.ts";
import type { NewPlan } from "./plan/editing/template.ts";
import type { Place } from "./plan/files/project.ts";

export type Plankeep = {
  readonly [Name in ActionName]: (
    ...input: object extends InputOf<Name> ? [InputOf<Name>?] : [InputOf<Name>]
  ) => Promise<ResultOf<Name>>;
};

/** One method a command, run as if in that folder and environment. By default they are the process's own. */
export function plankeep({
  cwd = ".",
  env = process.env,
}: {
  readonly cwd?: string;
  readonly env?: Env;
} = {}): Plankeep {
  const machine = machineIn(cwd, env);
  const methods = ACTION_NAMES.map((name) => [
    name,
    (input = {}) => runAction(machine, name, input as never),
  ]);
  return Object.fromEntries(methods);
}

export function createPlan(root: string, plan: NewPlan, now = Date.now(), name?: string): Place {
  return createIn({ ...machineIn(root), now: () => now }, root, plan, name);
}

export interface Edited extends Rewritten {
  readonly added: readonly Named[];
  readonly removed: readonly Named[];
}

/** Applies editors as a command would: with its checks, its log, the seal, and a step for `undo`. */
export function editPlan(place: Place, editors: readonly Editor[]): Edited {
  const wording: Wording = (told) => ["A program edited the plan.", ...differences(told)];
  const { bytes, before, after } = changePlan(machineIn(place.root), place, editors, { wording });
  if (namedIn(before).length === namedIn(after).length)
    return { bytes, before, after, added: [], removed: [] };
  return { bytes, before, after, added: onlyIn(after, before), removed: onlyIn(before, after) };
}

/** A program that an agent runs is that agent, as far as the seal goes. */
function machineIn(cwd: string, env: Env = process.env): Machine {
  const machine = { env, home: homeIn(env), cwd: resolve(cwd), now: Date.now };
  return { ...machine, caller: agentShell(machine) };
}
