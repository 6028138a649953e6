/** Writes the two small files that are shared with other planning tools: `.active_plan` and `.mode`. */
import { existsSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { insert, spliceBytes } from "../../markdown/splice.ts";
import { makePlanningDir } from "./local.ts";
import { GATE_TOKEN, gateIsOn } from "./mode.ts";
import { ACTIVE_FILE, MODE_FILE, PLANNING_DIR, type Place, placeOf, ROOT_ID } from "./project.ts";
import { decodeText } from "./read.ts";
import { pathToWrite, rewriteFile, writableFile, writing } from "./save.ts";

export function setActivePlan({ root, id }: Place): void {
  // With no `.planning` folder the root plan is the only one.
  if (!existsSync(join(root, PLANNING_DIR))) return;
  const file = writableFile(placeOf(root, ROOT_ID), ACTIVE_FILE);
  writing(file, () => makePlanningDir(root));
  rewriteFile(file, () => ({ bytes: Buffer.from(`${id}\n`) }));
  // Its time tells hooks that `use` has run, even when the id was there already.
  writing(file, () => utimesSync(file, new Date(), new Date()));
}

export function clearActivePlan(root: string): void {
  const file = join(root, ACTIVE_FILE);
  writing(file, () => rmSync(file, { force: true }));
}

/** Adds or removes our word in `.mode`, and leaves the others. */
export function setGate(place: Place, on: boolean): void {
  if (gateIsOn(place) === on) return;
  rewriteFile(pathToWrite(place, MODE_FILE), (bytes = Buffer.alloc(0)) => {
    const text = decodeText(bytes);
    const words = text.trimEnd();
    const found = [...text.matchAll(new RegExp(`(?:^| |(?<=\\s))${GATE_TOKEN}(?!\\S)`, "g"))];
    const splices = on
      ? [insert(words.length, (words ? " " : "") + GATE_TOKEN + (text ? "" : "\n"))]
      : found.map(({ 0: word, index }) => ({ at: index, length: word.length, text: "" }));
    return { bytes: spliceBytes(bytes, text, splices) };
  });
}
