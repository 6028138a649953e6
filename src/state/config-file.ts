import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import * as v from "valibot";
import { errorMessage, ifPresent, PlankeepError } from "../error.ts";
import { parseJsonc } from "../jsonc.ts";
import type { Machine } from "../machine.ts";
import { decodeText, readPlanBytes } from "../plan/files/read.ts";
import { type Config, configFile, DEFAULT_CONFIG } from "./settings.ts";

const names = v.optional(v.array(v.pipe(v.string(), v.trim(), v.nonEmpty())), []);

const schema = v.strictObject({
  $schema: v.optional(v.string()),
  reciteEvery: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1)), DEFAULT_CONFIG.reciteEvery),
  keepWords: v.optional(v.boolean(), DEFAULT_CONFIG.keepWords),
  localTools: names,
  localCommands: names,
});

/** The mistake may be in the very line that turns the keeping off. */
const CAUTIOUS: Config = { ...DEFAULT_CONFIG, keepWords: false };

export function loadConfig(file: string): Config {
  try {
    const result = v.safeParse(schema, parseJsonc(decodeText(readPlanBytes(file))) ?? {});
    if (result.success) return result.output;
    const [issue] = result.issues;
    const isUnknownKey = issue.expected === "never";
    const problem = `${v.getDotPath(issue) ?? "The file"}: ${isUnknownKey ? "no such setting" : issue.message}`;
    return { ...CAUTIOUS, problem };
  } catch (error) {
    return { ...CAUTIOUS, problem: errorMessage(error) };
  }
}

/** Adds to `localCommands`, keeping the file's comments. Gives the file's path. */
export function declareLocal(machine: Machine, command: string): string {
  const file = configFile(machine);
  const bytes = ifPresent(() => readPlanBytes(file));
  const { problem, localCommands } = bytes ? loadConfig(file) : DEFAULT_CONFIG;
  if (problem)
    throw new PlankeepError(
      "bad-config",
      `${file} has a mistake. ${problem}`,
      "Mend it, and run this again.",
    );
  if (localCommands.includes(command)) return file;
  const text = bytes ? decodeText(bytes) : "{}\n";
  const edits = modify(text, ["localCommands", -1], command, {
    formattingOptions: { insertSpaces: true, tabSize: 2 },
  });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, applyEdits(text, edits));
  return file;
}
