// Findings that the author lets stand, each with a reason: in a comment beside the line, or in a baseline.
import * as v from "valibot";
import { PlankeepError } from "../error.ts";
import { type Finding, RULES } from "./report.ts";
import { readJson } from "./structured.ts";
import type { TextFile } from "./text-file.ts";
import type { Tree } from "./tree.ts";

const BASELINE = ".plankeep-audit.json";

const text = v.pipe(v.string(), v.trim(), v.nonEmpty());
const Rule = v.picklist(Object.keys(RULES));
const Entry = v.strictObject({ rule: Rule, file: text, store: v.optional(text), reason: text });
const FIX = 'Write it as { "accepted": [{ "rule": "amplification", "file": "SKILL.md", "reason": "..." }] }.';
const COMMENT = /plankeep-accept\s+([\w-]+):?(.*?)(?:-->|\*\/|$)/;

function entriesOf(baseline: TextFile) {
  const { data, broken, spot } = readJson(baseline);
  const { success, output, issues } = v.safeParse(v.object({ accepted: v.array(Entry) }), data);
  if (success && !broken)
    return output.accepted.map((each, index) => ({ ...each, at: spot("accepted", index) }));
  const issue = broken ? undefined : issues?.[0];
  const problem = issue ? `${v.getDotPath(issue)}: ${issue.message}` : `line ${broken?.line} is not JSON`;
  throw new PlankeepError("usage", `The baseline ${baseline.path} cannot be used (${problem}).`, FIX);
}

/** JSON has no comments, so one may stand at any leg of a flow, too. */
function commentOn(tree: Tree, { rule, flow, ...at }: Finding): Finding["accepted"] {
  for (const { file, line } of [at, ...Object.values(flow ?? {})]) {
    const lines = tree.read(file)?.text.split("\n") ?? [];
    for (const spot of [line, line - 1].map((each) => ({ file, line: each }))) {
      const [, named, reason = ""] = COMMENT.exec(lines[spot.line - 1] ?? "") ?? [];
      if (named === rule && reason.trim()) return { ...spot, by: "comment", reason: reason.trim() };
      if (named === rule) tree.note(spot, "This comment accepts nothing, because it gives no reason.");
    }
  }
  return undefined;
}

export function withAcceptances(tree: Tree, findings: readonly Finding[]): Finding[] {
  const baseline = tree.open(BASELINE);
  const entries = baseline ? entriesOf(baseline) : [];
  return findings.map((finding) => {
    const { rule, file, flow } = finding;
    const own = entries.filter((each) => each.rule === rule && each.file === file);
    const entry = own.find(({ store }) => store === undefined || store === flow?.store.path);
    const accepted = entry
      ? { ...entry.at, by: "baseline" as const, reason: entry.reason }
      : commentOn(tree, finding);
    return accepted ? { ...finding, accepted } : finding;
  });
}
