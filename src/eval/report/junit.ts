import { stripVTControlCharacters } from "node:util";
import { html } from "../../html.ts";
import type { Experiment } from "../experiment.ts";
import type { Result, Verdict } from "../results.ts";
import { SUBJECT } from "../suite.ts";

/** XML cannot hold these, even as references. */
const UNWRITABLE = /[^\P{Cc}\t\n\r]|[\uFFFE\uFFFF]/gu;

/** Only the subject's failures are failures: a baseline is meant to miss, so its misses are marked as skipped. */
export function junitReport({ skillName, arms }: Experiment, results: readonly Result[]): string {
  const suites = arms.map(({ name }) => {
    const cases = results
      .filter(({ arm }) => arm.name === name)
      .flatMap((result) => result.verdicts.map((verdict) => ({ result, verdict })));
    const missed = cases.filter(({ verdict }) => !verdict.passed).length;
    const [failures, skipped] = name === SUBJECT ? [missed, 0] : [0, missed];
    return html`<testsuite name="${name}" tests="${cases.length}" failures="${failures}" errors="0" skipped="${skipped}">
${cases.map(({ result, verdict }) => testCase(result, verdict))}</testsuite>`;
  });
  const { source } =
    html`<?xml version="1.0" encoding="UTF-8"?><testsuites name="${skillName}">${suites}</testsuites>`;
  return `${source.replace(UNWRITABLE, "\uFFFD").replace(/<test/g, "\n$&")}\n`;
}

function testCase({ task, arm, run }: Result, { text, passed, evidence }: Verdict) {
  const miss = html`<${arm.name === SUBJECT ? "failure" : "skipped"} message="${stripVTControlCharacters(evidence)}"/>`;
  return html`<testcase classname="${arm.name}.${task.name}" name="${text} (run ${run})">${!passed && miss}</testcase>`;
}
