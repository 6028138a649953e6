import type { Location, Log, Result, Suppression } from "sarif";
import { name, version } from "../../../package.json";
import { type Finding, type Report, RULES, type Spot } from "../report.ts";

const LEVELS = { high: "error", medium: "warning", low: "note" } as const;
const BASE = "AUDITED";

/** `folder` is the file URL of the audited folder, with a closing slash. */
export function toSarif({ findings, notAnalysed }: Report, folder: string): Log {
  const rules = Object.entries(RULES).map(([id, text]) => ({ id, shortDescription: { text } }));
  const toolExecutionNotifications = notAnalysed.map((gap) => ({
    level: "warning" as const,
    message: message(`Not analysed: ${gap.reason}`),
    locations: [location(gap)],
  }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name, version, rules } },
        originalUriBaseIds: { [BASE]: { uri: folder } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        results: findings.map(result),
      },
    ],
  };
}

function result(finding: Finding): Result {
  const { rule, severity, fix, flow, accepted } = finding;
  const locations = Object.entries(flow ?? {}).map(([leg, spot]) => ({
    location: { ...location(spot), message: message(`${leg}: ${spot.detail}`) },
  }));
  return {
    ruleId: rule,
    level: LEVELS[severity],
    message: message([finding.message, flow?.sink.delivery, fix].filter(Boolean).join(" ")),
    locations: [location(finding)],
    ...(accepted && { suppressions: [suppression(accepted)] }),
    ...(flow && { codeFlows: [{ threadFlows: [{ locations }] }] }),
  };
}

function suppression({ by, reason, ...at }: NonNullable<Finding["accepted"]>): Suppression {
  return { kind: by === "comment" ? "inSource" : "external", justification: reason, location: location(at) };
}

/** Square brackets would let audited text become a link. */
const message = (text: string) => ({ text: text.replace(/[\\[\]]/g, "\\$&") });

function location({ file, line }: Spot): Location {
  const uri = file.split("/").map(encodeURIComponent).join("/");
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: BASE }, region: { startLine: line } } };
}
