import { readFileSync, statSync } from "node:fs";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import * as v from "valibot";
import { bestEffort, ifPresent, PlankeepError } from "../error.ts";
import { decodeText } from "../plan/files/read.ts";

export const SUBJECT = "with_skill";
export const BASELINE = "without_skill";

const MAX_SUITE_BYTES = 4 * 1024 * 1024;

const text = v.pipe(v.string(), v.nonEmpty("Must not be empty"));
const texts = v.nullish(v.array(text), []);
const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const pattern = v.pipe(
  text,
  v.check((source) => bestEffort(() => new RegExp(source)) !== undefined, "Not a regular expression"),
);

/** A string runs in the system's shell. A list is a program and its arguments, and may hold `{placeholders}`. */
const command = v.union([text, v.tupleWithRest([text], v.string())]);

const anyCheck = { text: v.optional(text), group: v.optional(text), not: v.optional(v.boolean()) };
const search = { match_case: v.optional(v.boolean()), min: v.optional(count), max: v.optional(count) };

const check = v.variant("type", [
  v.strictObject({ type: v.literal("file_exists"), path: text, ...anyCheck }),
  v.strictObject({ type: v.literal("file_unchanged"), path: text, ...anyCheck }),
  v.strictObject({ type: v.literal("file_matches"), path: text, pattern, ...search, ...anyCheck }),
  v.strictObject({ type: v.literal("reply_matches"), pattern, ...search, ...anyCheck }),
  v.strictObject({
    type: v.literal("section"),
    path: text,
    heading: pattern,
    pattern: v.optional(pattern),
    ...search,
    ...anyCheck,
  }),
  v.strictObject({ type: v.literal("command"), run: command, ...anyCheck }),
  v.strictObject({
    type: v.literal("tool_used"),
    tool: v.optional(pattern),
    pattern: v.optional(pattern),
    ...search,
    ...anyCheck,
  }),
]);

const statement = v.union([
  text,
  v.pipe(
    v.object({ text }),
    v.transform((object) => object.text),
  ),
]);

const task = v.pipe(
  v.object({
    id: v.union([count, v.pipe(v.string(), v.digits(), v.toNumber())], "Must be a whole number"),
    name: v.optional(text),
    prompt: text,
    expected_output: v.nullish(v.string(), ""),
    files: texts,
    folders: texts,
    checks: v.nullish(v.array(check), []),
    expectations: v.nullish(v.array(statement), []),
    // skill-creator's instructions and its schema disagree on this name.
    assertions: v.nullish(v.array(statement), []),
  }),
  v.transform(({ assertions, ...rest }) => ({
    ...rest,
    name: rest.name ?? `task-${rest.id}`,
    expectations: [...rest.expectations, ...assertions],
  })),
);

const arm = v.strictObject({
  /** `true` is the skill under test, and a string is the folder of another. */
  skill: v.optional(v.union([v.boolean(), text])),
  omit_sections: texts,
  folders: texts,
});

export const ARM_NAME = /^[a-z][a-z0-9_]*$/;

const suite = v.object({
  skill_name: v.optional(text),
  evals: v.pipe(
    v.array(task),
    v.nonEmpty("Must hold at least one eval"),
    v.check(
      (tasks) => new Set(tasks.map(({ id }) => id)).size === tasks.length,
      "Two evals have the same id",
    ),
  ),
  arms: v.optional(v.record(v.pipe(v.string(), v.regex(ARM_NAME, "Use a-z, 0-9 and _")), arm), {}),
  commands: v.optional(v.record(v.pipe(v.string(), v.regex(/^\w[\w.-]*$/, "Not a command name")), text), {}),
  hooks: v.optional(v.strictObject({ install: v.optional(command), stand_in: v.optional(command) }), {}),
  blind: v.optional(v.strictObject({ omit: texts, reply: v.optional(v.boolean(), true) }), {}),
});

export type Suite = v.InferOutput<typeof suite>;
export type Task = Suite["evals"][number];
export type Check = Task["checks"][number];
export type Command = v.InferOutput<typeof command>;

export function invalidSuite(message: string): PlankeepError {
  return new PlankeepError("bad-suite", message, "The format of a suite is described in docs/eval.md.");
}

export function readSuite(file: string): Suite {
  const stats = ifPresent(() => statSync(file));
  if (!stats?.isFile()) throw new PlankeepError("no-suite", `${file} is not a file.`, "Name an evals.json.");
  if (stats.size > MAX_SUITE_BYTES) throw invalidSuite(`${file} is larger than 4 MiB.`);

  const source = decodeText(readFileSync(file));
  const errors: ParseError[] = [];
  const json: unknown = parse(source, errors, { allowTrailingComma: true });
  if (errors[0]) {
    const line = source.slice(0, errors[0].offset).split("\n").length;
    throw invalidSuite(`${file}, line ${line}, is not JSON: ${printParseErrorCode(errors[0].error)}.`);
  }
  const { success, output, issues } = v.safeParse(suite, json);
  if (success) return output;
  const faults = issues
    .slice(0, 5)
    .map((issue) => `\n  ${v.getDotPath(issue) ?? "top level"}: ${issue.message}`);
  throw invalidSuite(`${file} is not a valid suite:${faults.join("")}`);
}
