// The deterministic half of the grader.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Turn, toolUses } from "./conversation.ts";
import { clip, findFiles, type Output, readText } from "./outputs.ts";
import { type Exit, lastWords } from "./process.ts";
import { sectionsOf } from "./sections.ts";
import type { Check, Command } from "./suite.ts";

/** What a finished run left to be examined. */
export interface Scene {
  readonly work: string;
  readonly reply: string;
  readonly outputs: readonly Output[];
  /** Absent when the runner cannot see tool calls. */
  readonly turns?: readonly Turn[];
  run(command: Command): Promise<Exit>;
}

export interface Finding {
  readonly passed: boolean;
  readonly evidence: string;
}

type Search = { pattern?: string; match_case?: boolean; min?: number; max?: number };
type Passage = { readonly name: string; readonly text: string };

export function describeCheck(check: Check): string {
  return check.text ?? `${check.not ? "Not true: " : ""}${claimOf(check)}`;
}

function claimOf(check: Check): string {
  switch (check.type) {
    case "file_exists":
      return `${check.path} exists`;
    case "file_unchanged":
      return `${check.path} is unchanged`;
    case "file_matches":
      return `${check.path} matches /${check.pattern}/${often(check)}`;
    case "reply_matches":
      return `The reply matches /${check.pattern}/${often(check)}`;
    case "section":
      return `${check.path} has a section /${check.heading}/${matching(check)}`;
    case "command":
      return `${[check.run].flat().join(" ")} succeeds`;
    case "tool_used":
      return `${check.tool ? `The tool /${check.tool}/` : "A tool"} is called${check.from_step ? ` from step ${check.from_step} on` : ""}${matching(check)}`;
  }
}

const matching = (search: Search) =>
  `${search.pattern ? `, matching /${search.pattern}/` : ""}${often(search)}`;
const often = ({ min, max }: Search) =>
  `${min === undefined ? "" : `, at least ${min} times`}${max === undefined ? "" : `, at most ${max} times`}`;

/** One finding for each check, or `undefined` for a check that this runner gives no way to make. */
export async function runChecks(checks: readonly Check[], scene: Scene): Promise<(Finding | undefined)[]> {
  // Commands can change the folder, so they go last.
  const findings = checks.map((check) => (check.type === "command" ? undefined : inspect(check, scene)));
  for (const [index, check] of checks.entries()) {
    if (check.type !== "command") continue;
    const { failure, timedOut, stdout, stderr } = await scene.run(check.run);
    const evidence = `${failure ?? "Exited with 0."} ${lastWords(`${stdout}\n${stderr}`)}`.trim();
    findings[index] = timedOut ? { passed: false, evidence } : outcome(check, !failure, evidence);
  }
  return findings;
}

function outcome({ not = false }: Check, holds: boolean, evidence: string): Finding {
  return { passed: holds !== not, evidence };
}

function inspect(check: Exclude<Check, { type: "command" }>, scene: Scene): Finding | undefined {
  if (check.type === "reply_matches") return search(check, [{ name: "the reply", text: scene.reply }]);
  if (check.type === "tool_used") {
    const turns = scene.turns?.filter(({ number }) => number >= (check.from_step ?? 1));
    const uses = turns && toolUses(turns).filter(({ tool }) => regex(check, check.tool).test(tool));
    const passages = uses?.map(({ tool, input }) => ({ name: tool, text: input }));
    return (
      passages &&
      tally(
        check,
        passages.flatMap((passage) => hits(check, passage).slice(0, 1)),
      )
    );
  }
  if (check.type === "file_unchanged") {
    const within = join(scene.work, check.path, "/");
    const changed = scene.outputs.find(({ path }) => join(scene.work, path, "/").startsWith(within));
    if (changed) return outcome(check, false, `${changed.path} was ${changed.change}.`);
    const present = existsSync(join(scene.work, check.path));
    return outcome(
      check,
      present,
      present ? "It is as it was." : `There is no file or folder ${check.path}.`,
    );
  }

  const paths = existsSync(join(scene.work, check.path)) ? [check.path] : findFiles(scene.work, check.path);
  if (paths.length === 0) return outcome(check, false, `No file matches ${check.path}.`);
  if (check.type === "file_exists") return outcome(check, true, `Found ${clip(paths.join(", "), 200)}.`);

  const files = paths.map((path) => ({ name: path, text: readText(join(scene.work, path)) ?? "" }));
  if (check.type === "file_matches") return search(check, files);
  const sections = files.flatMap(({ name, text }) =>
    sectionsOf(text)
      .filter(({ heading }) => regex(check, check.heading).test(heading))
      .map(({ heading, body }) => ({ name: `${name}, under "${heading}"`, text: body })),
  );
  return tally(
    check,
    sections.flatMap((section) => hits(check, section).slice(0, 1)),
  );
}

const regex = ({ match_case }: Search, source = "") => new RegExp(source, match_case ? "gm" : "gim");

/** A quotation for each match. With no pattern, the passage itself is the match. */
function hits(search: Search, { name, text }: Passage): string[] {
  const quote = (index: number) => {
    const start = Math.max(text.lastIndexOf("\n", index) + 1, index - 60);
    return `${name}: ${
      text
        .slice(start, start + 160)
        .trim()
        .split(/[\r\n]/)[0]
    }`;
  };
  if (!search.pattern) return [quote(0)];
  return Array.from(text.matchAll(regex(search, search.pattern)), ({ index }, nth) =>
    nth === 0 ? quote(index) : name,
  );
}

function search(check: Check & Search, passages: readonly Passage[]): Finding {
  return tally(
    check,
    passages.flatMap((passage) => hits(check, passage)),
  );
}

function tally(check: Check & Search, found: readonly string[]): Finding {
  const { max, min = max === undefined ? 1 : 0 } = check;
  const evidence = found.length === 0 ? "Found none." : `Found ${found.length}, the first in ${found[0]}`;
  return outcome(check, found.length >= min && found.length <= (max ?? Infinity), evidence);
}
