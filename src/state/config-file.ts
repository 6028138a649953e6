import * as v from "valibot";
import { errorMessage } from "../error.ts";
import { parseJsonc } from "../jsonc.ts";
import { decodeText, readPlanBytes } from "../plan/files/read.ts";
import { type Config, DEFAULT_CONFIG } from "./config.ts";

const names = v.optional(v.array(v.pipe(v.string(), v.trim(), v.nonEmpty())), []);

const schema = v.strictObject({
  $schema: v.optional(v.string()),
  reciteEvery: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1)), DEFAULT_CONFIG.reciteEvery),
  localTools: names,
  localCommands: names,
});

export function loadConfig(file: string): Config {
  try {
    const result = v.safeParse(schema, parseJsonc(decodeText(readPlanBytes(file))) ?? {});
    if (result.success) return result.output;
    const [issue] = result.issues;
    const isUnknownKey = issue.expected === "never";
    const problem = `${v.getDotPath(issue) ?? "The file"}: ${isUnknownKey ? "no such setting" : issue.message}`;
    return { ...DEFAULT_CONFIG, problem };
  } catch (error) {
    return { ...DEFAULT_CONFIG, problem: errorMessage(error) };
  }
}
