// The files that skill-creator's aggregator and viewer read. Their format has no way to say "unknown" but 0.
import { join } from "node:path";
import { max, mean, min, sampleStandardDeviation } from "simple-statistics";
import type { Analysis } from "../analyze.ts";
import { armFolder, cellPath, type Experiment, taskFolder, toJson } from "../experiment.ts";
import { folderOf } from "../inputs.ts";
import { writeFile } from "../outputs.ts";
import { claimsOf, passRate, type Result } from "../results.ts";
import { caveats } from "./opening.ts";

const round = (value: number) => Number(value.toFixed(4));

function summaryOf({ verdicts }: Result) {
  const passed = verdicts.filter((verdict) => verdict.passed).length;
  return {
    passed,
    failed: verdicts.length - passed,
    total: verdicts.length,
    pass_rate: passRate(verdicts) ?? 0,
  };
}

const expectationsOf = ({ verdicts }: Result) =>
  verdicts.map(({ text, passed, evidence }) => ({ text, passed, evidence }));

export function writeRunFiles(experiment: Experiment, result: Result): void {
  const { seconds, tokens, toolCalls } = result.usage;
  const timing = {
    total_tokens: tokens,
    duration_ms: seconds && Math.round(seconds * 1000),
    total_duration_seconds: seconds,
  };
  // With `timing` or `output_chars` in here, the aggregator would count characters as tokens.
  const grading = {
    expectations: expectationsOf(result),
    summary: summaryOf(result),
    execution_metrics: { total_tool_calls: toolCalls, errors_encountered: result.failure ? 1 : 0 },
  };
  writeFile(cellPath(experiment, result, "timing.json"), toJson(timing));
  writeFile(cellPath(experiment, result, "grading.json"), toJson(grading));
}

export function writeSkillCreatorFiles(
  experiment: Experiment,
  results: readonly Result[],
  analysis: Analysis,
): void {
  for (const result of results) writeRunFiles(experiment, result);
  for (const task of experiment.suite.evals) {
    const assertions = claimsOf(task).map(({ text }) => text);
    const metadata = toJson({ eval_id: task.id, eval_name: task.name, prompt: task.prompt, assertions });
    // The aggregator looks in the task's folder, and the viewer in the arm's.
    for (const folder of ["", ...experiment.arms.map(armFolder)]) {
      writeFile(join(experiment.dir, taskFolder(task), folder, "eval_metadata.json"), metadata);
    }
  }
  writeFile(join(experiment.dir, "benchmark.json"), toJson(benchmarkOf(experiment, results, analysis)));
}

function benchmarkOf(experiment: Experiment, results: readonly Result[], analysis: Analysis) {
  const runs = results.map((result) => ({
    eval_id: result.task.id,
    eval_name: result.task.name,
    configuration: armFolder(result.arm),
    run_number: result.run,
    result: {
      ...summaryOf(result),
      time_seconds: result.usage.seconds ?? 0,
      tokens: result.usage.tokens ?? 0,
      tool_calls: result.usage.toolCalls ?? 0,
      errors: result.failure ? 1 : 0,
    },
    expectations: expectationsOf(result),
    notes: result.failure ? [result.failure] : [],
  }));
  const summaries = experiment.arms.map(armFolder).map((folder) => {
    const spread = (measure: "pass_rate" | "time_seconds" | "tokens") =>
      spreadOf(
        runs.filter(({ configuration }) => configuration === folder).map(({ result }) => result[measure]),
      );
    return [
      folder,
      { pass_rate: spread("pass_rate"), time_seconds: spread("time_seconds"), tokens: spread("tokens") },
    ] as const;
  });
  const delta = (measure: "pass_rate" | "time_seconds" | "tokens", digits: number) => {
    const [subject = 0, baseline = 0] = summaries.map(([, summary]) => summary[measure].mean);
    return `${subject < baseline ? "" : "+"}${(subject - baseline).toFixed(digits)}`;
  };
  return {
    metadata: {
      skill_name: experiment.skillName,
      skill_path: folderOf(experiment.arms[0]),
      executor_model: analysis.models.join(", ") || "unknown",
      analyzer_model: analysis.judge?.models.join(", ") || "unknown",
      timestamp: experiment.startedAt,
      evals_run: [...new Set(results.map(({ task }) => task.id))].sort((a, b) => a - b),
      runs_per_configuration: experiment.runs,
    },
    runs,
    run_summary: {
      ...Object.fromEntries(summaries),
      delta: {
        pass_rate: delta("pass_rate", 2),
        time_seconds: delta("time_seconds", 1),
        tokens: delta("tokens", 0),
      },
    },
    notes: caveats(analysis),
  };
}

function spreadOf(figures: number[]) {
  const values = figures.length > 0 ? figures : [0];
  const stddev = values.length > 1 ? sampleStandardDeviation(values) : 0;
  return {
    mean: round(mean(values)),
    stddev: round(stddev),
    min: round(min(values)),
    max: round(max(values)),
  };
}
