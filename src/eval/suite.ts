import * as v from "valibot";
import { bestEffort, PlankeepError } from "../error.ts";

export const SUBJECT = "with_skill";
export const BASELINE = "without_skill";

/** Fit for a command or a skill, and so for a file. */
export const PLAIN_NAME = /^\w[\w.-]*$/;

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
    from_step: v.optional(v.pipe(count, v.minValue(1))),
    pattern: v.optional(pattern),
    ...search,
    ...anyCheck,
  }),
]);

/** What follows the first prompt: another, a break in the context, or a change made behind the agent's back. */
const step = v.union(
  [text, v.strictObject({ do: v.picklist(["compact", "clear", "new"]) }), v.strictObject({ run: command })],
  'Must be a prompt, { "do": "compact", "clear" or "new" } or { "run": a command }',
);

const statement = v.union([
  text,
  v.pipe(
    v.object({ text }),
    v.transform((object) => object.text),
  ),
]);

// A field that is added here takes no default, so that the fingerprints of stored experiments stay valid.
export const taskFields = {
  id: v.union([count, v.pipe(v.string(), v.digits(), v.toNumber())], "Must be a whole number"),
  name: v.optional(text),
  prompt: text,
  steps: v.optional(v.array(step)),
  tags: v.optional(v.array(text)),
  expected_output: v.nullish(v.string(), ""),
  files: texts,
  folders: texts,
  checks: v.nullish(v.array(check), []),
  expectations: v.nullish(v.array(statement), []),
  // skill-creator's instructions and its schema disagree on this name.
  assertions: v.nullish(v.array(statement), []),
};

const task = v.pipe(
  v.object(taskFields),
  v.check(
    ({ steps = [], checks }) =>
      checks.every((each) => each.type !== "tool_used" || (each.from_step ?? 1) <= steps.length + 1),
    "A check's from_step lies past the last step",
  ),
  v.transform(({ assertions, ...rest }) => ({
    ...rest,
    name: rest.name ?? `task-${rest.id}`,
    expectations: [...rest.expectations, ...assertions],
  })),
);

const scripts = v.record(v.pipe(v.string(), v.regex(PLAIN_NAME, "Not a command name")), text);
const hooks = v.strictObject({ install: v.optional(command), stand_in: v.optional(command) });

const arm = v.pipe(
  v.strictObject({
    /** `true` is the skill under test, and a string is the folder of another. */
    skill: v.optional(v.union([v.boolean(), text])),
    plugin: v.optional(text),
    /** Its skill or plugin is named on the command line. */
    given: v.optional(v.boolean()),
    /** The name to install its skill under, where the skill's own scripts expect another than it declares. */
    install_as: v.optional(v.pipe(v.string(), v.regex(PLAIN_NAME, "Not a skill's name"))),
    omit_sections: texts,
    folders: texts,
    commands: v.optional(scripts),
    hooks: v.optional(hooks),
    uninterrupted: v.optional(v.boolean()),
  }),
  v.check(
    ({ skill, plugin, given }) => [skill, plugin, given].filter(Boolean).length <= 1,
    "Give one of skill, plugin and given",
  ),
);

export const ARM_NAME = /^[a-z][a-z0-9_]*$/;

export const suiteFields = {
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
  primary: v.optional(text),
  setup: v.optional(command),
  programs: v.optional(scripts),
  commands: v.optional(scripts, {}),
  hooks: v.optional(hooks, {}),
  blind: v.optional(v.strictObject({ omit: texts, reply: v.optional(v.boolean(), true) }), {}),
};

export const suite = v.object(suiteFields);

export type Suite = v.InferOutput<typeof suite>;
export type Task = Suite["evals"][number];
export type Check = Task["checks"][number];
export type Step = v.InferOutput<typeof step>;
export type Break = Extract<Step, { do: string }>["do"];
export type Command = v.InferOutput<typeof command>;

export function invalidSuite(message: string): PlankeepError {
  return new PlankeepError("bad-suite", message, "The format of a suite is described in docs/eval.md.");
}
