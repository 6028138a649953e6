import { join } from "node:path";
import { ifPresent } from "../../error.ts";
import { MODE_FILE, type Place } from "./project.ts";
import { decodeText, readPlanBytes } from "./read.ts";

export const GATE_TOKEN = "gate";

/** The words in a plan's `.mode` file. Other tools keep their own words there. */
function modeTokens({ dir }: Place): string[] {
  const bytes = ifPresent(() => readPlanBytes(join(dir, MODE_FILE)));
  return (bytes && decodeText(bytes).match(/\S+/g)) ?? [];
}

export function gateIsOn(place: Place): boolean {
  return modeTokens(place).includes(GATE_TOKEN);
}
