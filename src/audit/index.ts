import { errorCode, errorMessage, PlankeepError } from "../error.ts";
import { visible } from "../visible.ts";
import { withAcceptances } from "./accepted.ts";
import { type Report, rank, type Spot } from "./report.ts";
import { amplification } from "./rules/amplification.ts";
import { undeliveredOutput, unknownEvents } from "./rules/hooks.ts";
import { missingBoundaries, preApprovals } from "./rules/permissions.ts";
import { skillSpec } from "./rules/spec.ts";
import { invisibleUnicode } from "./rules/unicode.ts";
import { survey } from "./survey.ts";
import { Tree } from "./tree.ts";

export { toSarif } from "./format/sarif.ts";
export { formatText } from "./format/text.ts";
export type { Finding, Report } from "./report.ts";

const CHECKS = [
  amplification,
  preApprovals,
  missingBoundaries,
  unknownEvents,
  undeliveredOutput,
  skillSpec,
  invisibleUnicode,
];
const FIX = "Give a skill, a plugin, a project with hooks, or one of their files.";

/** Audits a folder or one file. It only reads, and never leaves the folder. */
export function audit(path: string): Report {
  const tree = openTree(path);
  const found = survey(tree);
  const filesRead = tree.textsRead.length;
  const raised = CHECKS.flatMap((check) => check(found));
  const findings = withAcceptances(tree, raised);
  const notAnalysed = tree.gaps.sort(byPlace);
  if (found.documents.length + found.configs.length + found.declarations.length === 0) {
    const reasons = notAnalysed.slice(0, 10).map(({ file, reason }) => `\n  ${visible(file)}: ${reason}`);
    const message = `No skill, command, agent or hook could be read in ${path}.${reasons.join("")}`;
    throw new PlankeepError("usage", message, FIX);
  }
  findings.sort((a, b) => rank(a.severity) - rank(b.severity) || byPlace(a, b));
  return { version: 1, filesRead, notAnalysed, findings };
}

function openTree(path: string): Tree {
  try {
    return new Tree(path);
  } catch (cause) {
    const isAbsent = errorCode(cause) === "ENOENT";
    const problem = isAbsent ? "does not exist" : `cannot be read: ${errorMessage(cause)}`;
    throw new PlankeepError("usage", `${path} ${problem}.`, FIX, { cause });
  }
}

const byPlace = (a: Spot, b: Spot) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1);
