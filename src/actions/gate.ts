import type { Machine } from "../machine.ts";
import { gateIsOn } from "../plan/files/mode.ts";
import { setGate } from "../plan/files/settings.ts";
import type { PlanOptions } from "./report.ts";
import { targetPlace } from "./target.ts";

export interface GateInput extends PlanOptions {
  /** Without it, nothing changes. */
  readonly on?: boolean;
}

export async function gate(machine: Machine, { plan, on }: GateInput): Promise<{ gate: boolean }> {
  const place = await targetPlace(machine, plan, on === undefined ? "read" : "write");
  if (on !== undefined) setGate(place, on);
  return { gate: gateIsOn(place) };
}
