// The executor: sets up each run, and records what came of it.
import { cpSync, existsSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { runChecks } from "./checks.ts";
import { fingerprintOf } from "./design.ts";
import {
  type Cell,
  cellKey,
  cellLabel,
  cellPath,
  cellsOf,
  draw,
  type Experiment,
  readRecord,
  writeRecord,
} from "./experiment.ts";
import { placeOf, SKILL_FILE, type Sources, skillSources, skillText, workSources } from "./inputs.ts";
import { clip, findFiles, keepOutputs, type Snapshot, snapshotOf, writeFile } from "./outputs.ts";
import { type Exit, type Limits, lastWords, runProcess } from "./process.ts";
import { writeRunFiles } from "./report/skill-creator.ts";
import { OUTPUTS, RUN_FILE, type RunRecord, resultOf } from "./results.ts";
import { hostOf, redactor } from "./runners/direct.ts";
import type { Job, Outcome } from "./runners/runner.ts";
import type { Command } from "./suite.ts";
import { addCommand, type Workspace, workspaceEnv } from "./workspace.ts";

const SNAPSHOT_FILE = "before.json";
const MAX_REPLY = 100_000;

interface Run {
  readonly machine: Machine;
  readonly experiment: Experiment;
  readonly limits: Limits;
  readonly cell: Cell;
  readonly workspace: Workspace;
}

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

function runCommand({ machine, experiment, limits, workspace }: Run, command: Command): Promise<Exit> {
  const fill = (word: string) =>
    word.replace(/\{(suite|host)\}/g, (_, name) =>
      name === "suite" ? experiment.suiteDir : experiment.runner.id,
    );
  const filled: Command =
    typeof command === "string" ? command : [fill(command[0]), ...command.slice(1).map(fill)];
  return runProcess(filled, { ...limits, cwd: workspace.work, env: workspaceEnv(machine, workspace) });
}

function copyInto(folder: string, sources: Sources): void {
  for (const [path, file] of sources) cpSync(file, join(folder, path), { dereference: true });
}

async function prepare(run: Run): ReturnType<Job["prepare"]> {
  const { experiment, cell, workspace } = run;
  const { task, arm } = cell;
  copyInto(workspace.work, workSources(experiment, task, arm));
  const skill = await installSkill(run);
  writeRecord(join(workspace.dir, SNAPSHOT_FILE), { files: snapshotOf(workspace.work) });

  const inputs = task.files.length > 0 ? `\n\nInput files: ${task.files.map(placeOf).join(", ")}` : "";
  const message = task.prompt + inputs;
  const env = {
    PLANKEEP_EVAL_ARM: arm.name,
    PLANKEEP_EVAL_RUN: `${cell.run}`,
    PLANKEEP_EVAL_SKILL: skill?.dir,
  };
  const context = skill?.recited && `## Context added by a hook\n\n${skill.recited}`;
  if (experiment.runner.id !== "handoff")
    return { env, prompt: [context, message].filter(Boolean).join("\n\n") };
  const parts = [skill && skillBriefing(run, skill), context, `## The user's message\n\n${message}`];
  return { env, prompt: parts.filter(Boolean).join("\n\n") };
}

interface Installed {
  readonly dir: string;
  readonly text: string;
  /** What the skill's hooks would have said, under a runner that has none. */
  readonly recited?: string;
}

async function installSkill(run: Run): Promise<Installed | undefined> {
  const { experiment, cell, workspace } = run;
  const { skill } = cell.arm;
  if (!skill) return undefined;
  const { commands, hooks } = experiment.suite;
  for (const [name, script] of Object.entries(commands))
    addCommand(workspace, name, resolve(experiment.suiteDir, script));

  const host = hostOf(experiment.runner);
  const setUp = host ? hooks.install : hooks.stand_in;
  const exit = setUp ? await runCommand(run, setUp) : undefined;
  if (exit?.failure) {
    throw new PlankeepError(
      "setup-failed",
      `${[setUp].flat().join(" ")}: ${exit.failure} ${lastWords(exit.stderr)}`,
      'Correct "hooks" in the suite.',
    );
  }

  // If the hooks' installer brought its own copy of the skill, the arm's version replaces it.
  const [copy] = findFiles(workspace.home, `**/skills/${skill.name}/${SKILL_FILE}`);
  const usual = join(host?.conventions.skillsDir ?? ".agents/skills", skill.name);
  const dir = join(workspace.home, copy ? dirname(copy) : usual);
  const text = skillText(skill.dir, skill.omitSections);
  copyInto(dir, skillSources(skill.dir));
  writeFile(join(dir, SKILL_FILE), text);
  return { dir, text, recited: exit && !host ? exit.stdout.trim() : undefined };
}

/** An agent under `handoff` has its own home, so it has to be told what is installed in this one. */
function skillBriefing({ experiment, workspace }: Run, { dir, text }: Installed): string {
  const commands = Object.keys(experiment.suite.commands).map(
    (name) =>
      `Wherever \`${name}\` is mentioned as a command, run \`node "${join(workspace.bin, name)}"\` in its place.`,
  );
  return [
    "## An installed skill",
    `The user has installed the skill below, whose files are in ${dir}\nUse it for this work.`,
    ...commands,
    `<skill>\n${text.trim()}\n</skill>`,
  ].join("\n\n");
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
  if (outcome.log) writeFile(cellPath(experiment, cell, "transcript.txt"), outcome.log);
  const before = readRecord<{ files: Snapshot }>(join(workspace.dir, SNAPSHOT_FILE))?.files ?? {};
  const outputs = keepOutputs(work, before, cellPath(experiment, cell, OUTPUTS), redact);

  const scene = { ...outcome, work, outputs, run: (command: Command) => runCommand(run, command) };
  const findings = outcome.failure ? [] : await runChecks(cell.task.checks, scene);
  const record: RunRecord = {
    reply,
    failure: outcome.failure && portable(outcome.failure),
    usage: outcome.usage,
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
