import { targetPlace } from "../../actions/target.ts";
import { PlankeepError } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import { gateIsOn } from "../../plan/files/mode.ts";
import { setGate } from "../../plan/files/settings.ts";
import { print, printJson } from "../output.ts";
import type { PlanOptions } from "./index.ts";

export async function run(machine: Machine, state: string | undefined, options: PlanOptions): Promise<void> {
  if (state !== undefined && state !== "on" && state !== "off") {
    throw new PlankeepError(
      "usage",
      `The gate cannot be ${JSON.stringify(state)}.`,
      "Run `plankeep gate on` or `plankeep gate off`.",
    );
  }
  const place = await targetPlace(machine, options.plan, state ? "write" : "read");
  if (state) setGate(place, state === "on");
  const gate = gateIsOn(place);
  if (options.json) printJson({ gate });
  else print(`The gate is ${gate ? "on" : "off"}.`);
}
