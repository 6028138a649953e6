// The executor: makes a job of each run, and records what came of it.
import { existsSync, rmSync } from "node:fs";
import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { runChecks } from "./checks.ts";
import { loadedSkill, mapText } from "./conversation.ts";
import { fingerprintOf } from "./design.ts";
import { cellKey, cellLabel, cellPath, cellsOf, draw, type Experiment, writeRecord } from "./experiment.ts";
import { clip, keepOutputs, writeFile } from "./outputs.ts";
import { filesBefore, prepare, type Run, runCommand } from "./prepare.ts";
import type { Limits } from "./process.ts";
import { writeRunFiles } from "./report/skill-creator.ts";
import { CONVERSATION_FILE, OUTPUTS, RUN_FILE, type RunRecord, resultOf } from "./results.ts";
import { redactor } from "./runners/hosts.ts";
import type { Job, Outcome } from "./runners/runner.ts";
import type { Command } from "./suite.ts";

const MAX_REPLY = 100_000;

/** A job for each run that has no result yet. */
export function runJobs(machine: Machine, experiment: Experiment, limits: Limits): Job[] {
  const open = cellsOf(experiment).filter((cell) => !existsSync(cellPath(experiment, cell, RUN_FILE)));
  if (open.length > 0 && fingerprintOf(experiment) !== experiment.fingerprint) {
    throw new PlankeepError(
      "inputs-changed",
      "The skill or a task's files have changed since this experiment began.",
      "Put them back as they were, or start again with another --out.",
    );
  }
  // Arms take turns in a seeded order, so that none always meets a warm cache or a spent budget.
  const turns = open.map((cell) => ({ cell, lot: draw(experiment.seed, cellKey(cell)) }));
  turns.sort((a, b) => a.cell.run - b.cell.run || a.cell.task.id - b.cell.task.id || a.lot - b.lot);
  return turns.map(({ cell }) => ({
    key: cellKey(cell),
    label: cellLabel(cell),
    prepare: (workspace) => prepare({ machine, experiment, limits, cell, workspace }),
    finish: (outcome, workspace) => finish({ machine, experiment, limits, cell, workspace }, outcome),
  }));
}

async function finish(run: Run, outcome: Outcome): Promise<string> {
  const { machine, experiment, cell, workspace } = run;
  const { work } = workspace;
  const redact = redactor(machine, experiment);
  const portable = (text: string) =>
    redact(text)
      .replaceAll(work, ".")
      .replaceAll(workspace.dir, "..")
      .replaceAll(experiment.suiteDir, "{suite}");
  const reply = clip(portable(outcome.reply), MAX_REPLY);

  // An attempt that was killed may have left part of a result.
  rmSync(cellPath(experiment, cell), { recursive: true, force: true });
  writeFile(cellPath(experiment, cell, OUTPUTS, "_reply.md"), reply);
  const logs = { "transcript.txt": outcome.log, "requests.jsonl": outcome.requestLog };
  for (const [name, log] of Object.entries(logs)) {
    if (log) writeFile(cellPath(experiment, cell, name), redact(log));
  }
  const turns = outcome.turns && mapText(outcome.turns, portable);
  if (turns) writeRecord(cellPath(experiment, cell, CONVERSATION_FILE), { turns });
  const outputs = keepOutputs(work, filesBefore(workspace), cellPath(experiment, cell, OUTPUTS), redact);

  const scene = { ...outcome, work, outputs, run: (command: Command) => runCommand(run, command) };
  const findings = outcome.failure ? [] : await runChecks(cell.task.checks, scene);
  const record: RunRecord = {
    reply,
    failure: outcome.failure && portable(outcome.failure),
    usage: outcome.usage,
    skillLoaded: turns && loadedSkill(cell.arm, cell.task, turns),
    outputs,
    findings: findings.map((finding) =>
      finding ? { ...finding, evidence: portable(finding.evidence) } : null,
    ),
  };
  writeRecord(cellPath(experiment, cell, RUN_FILE), record);
  writeRunFiles(experiment, resultOf(cell, record));

  if (record.failure) return `failed: ${record.failure}`;
  const made = findings.filter((finding) => finding !== undefined);
  return made.length > 0
    ? `${made.filter(({ passed }) => passed).length} of ${made.length} checks`
    : "finished";
}
