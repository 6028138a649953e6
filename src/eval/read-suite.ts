import { spawnSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { distance } from "fastest-levenshtein";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import * as v from "valibot";
import { ifPresent, PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { decodeText } from "../plan/files/read.ts";
import { lastWords } from "./process.ts";
import { invalidSuite, type Suite, suiteFields, suite as suiteSchema, taskFields } from "./suite.ts";

const MAX_SUITE_BYTES = 4 * 1024 * 1024;
const MAX_SCRIPT_MS = 60_000;
const MAX_FAULTS = 5;

/** `ignored` has a sentence for the keys that mean nothing here, which suites written for other tools are full of. */
export function readSuite(file: string, { env }: Pick<Machine, "env">): { suite: Suite; ignored: string[] } {
  const stats = ifPresent(() => statSync(file));
  if (!stats?.isFile()) throw new PlankeepError("no-suite", `${file} is not a file.`, "Name an evals.json.");
  if (stats.size > MAX_SUITE_BYTES) throw invalidSuite(`${file} is larger than 4 MiB.`);

  const source = decodeText(/\.[cm]?js$/.test(file) ? printedBy(file, env) : readFileSync(file));
  const errors: ParseError[] = [];
  const json = parse(source, errors, { allowTrailingComma: true });
  if (errors[0]) {
    const line = source.slice(0, errors[0].offset).split("\n").length;
    throw invalidSuite(`${file}, line ${line}, is not JSON: ${printParseErrorCode(errors[0].error)}.`);
  }

  const { success, output, issues = [] } = v.safeParse(suiteSchema, json);
  const unknown = [
    ...unknownKeys(json, suiteFields, ""),
    ...[json?.evals].flat().flatMap((task, index) => unknownKeys(task, taskFields, `evals.${index}.`)),
  ];
  const faults = [
    ...unknown.flatMap(({ path, meant }) =>
      meant ? [`${path}: Unknown key. Did you mean "${meant}"?`] : [],
    ),
    ...issues.map((issue) => `${v.getDotPath(issue) ?? "top level"}: ${issue.message}`),
  ];
  if (!success || faults.length > 0)
    throw invalidSuite([`${file} is not a valid suite:`, ...faults.slice(0, MAX_FAULTS)].join("\n  "));
  const keys = [...new Set(unknown.map(({ key }) => JSON.stringify(key)))];
  return {
    suite: output,
    ignored: keys.length > 0 ? [`Unknown keys were ignored: ${keys.join(", ")}.`] : [],
  };
}

function printedBy(script: string, env: Machine["env"]): Buffer {
  const options = { cwd: dirname(script), env, maxBuffer: MAX_SUITE_BYTES, timeout: MAX_SCRIPT_MS };
  const { status, stdout, stderr, error } = spawnSync(process.execPath, [script], options);
  if (status === 0) return stdout;
  throw invalidSuite(`${script} did not print a suite: ${error?.message ?? lastWords(`${stderr}`)}`);
}

/** A key that is a slip of the hand away from a known one was `meant` to be that one. */
function unknownKeys(object: unknown, fields: object, prefix: string) {
  const known = Object.keys(fields);
  const keys = v.is(v.record(v.string(), v.unknown()), object) ? Object.keys(object) : [];
  return keys
    .filter((key) => !known.includes(key))
    .map((key) => ({
      key,
      path: prefix + key,
      meant: known.find((name) => isSlip(key.toLowerCase(), name)),
    }));
}

function isSlip(key: string, name: string): boolean {
  const letters = (word: string) => [...word].sort().join("");
  return distance(key, name) <= Math.min(3, name.length / 3) || letters(key) === letters(name);
}
