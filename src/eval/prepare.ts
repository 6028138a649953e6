// Sets up one run: its files, its arm's skill or plugin, and what the agent is to be told.
import { cpSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { isBreak, type NumberedStep, stepsOf } from "./conversation.ts";
import { type Cell, type Experiment, readRecord, writeRecord } from "./experiment.ts";
import {
  folderOf,
  placeOf,
  SKILL_FILE,
  type Sources,
  skillSources,
  skillText,
  workSources,
} from "./inputs.ts";
import { findFiles, type Snapshot, snapshotOf, writeFile } from "./outputs.ts";
import { type Exit, type Limits, lastWords, runProcess } from "./process.ts";
import { hostOf } from "./runners/hosts.ts";
import type { Assignment } from "./runners/runner.ts";
import type { Command } from "./suite.ts";
import { addCommand, type Workspace, workspaceEnv } from "./workspace.ts";

const SNAPSHOT_FILE = "before.json";

export interface Run {
  readonly machine: Machine;
  readonly experiment: Experiment;
  readonly limits: Limits;
  readonly cell: Cell;
  readonly workspace: Workspace;
}

export async function prepare(run: Run): Promise<Assignment> {
  const { experiment, cell, workspace } = run;
  const { task, arm } = cell;
  const sources = workSources(experiment, task, arm);
  copyInto(workspace.work, sources);
  addCommands(run, experiment.suite.programs ?? {});
  await setUp(run, experiment.suite.setup, "setup");
  const recited = await installHooks(run);
  const skill = installSkill(run);
  const pluginDir = installPlugin(run);
  writeRecord(join(workspace.dir, SNAPSHOT_FILE), { files: snapshotOf(workspace.work) });

  const given = task.files.map(placeOf).filter((place) => holds(sources, place));
  const message = task.prompt + (given.length > 0 ? `\n\nInput files: ${given.join(", ")}` : "");
  const context = recited && `## Context added by a hook\n\n${recited}`;
  const parts =
    experiment.runner.id === "handoff"
      ? [skill && skillBriefing(run, skill), context, `## The user's message\n\n${message}`]
      : [context, message];
  return {
    prompt: parts.filter(Boolean).join("\n\n"),
    steps: laterSteps(run),
    pluginDir,
    env: {
      PLANKEEP_EVAL_ARM: arm.name,
      PLANKEEP_EVAL_RUN: `${cell.run}`,
      PLANKEEP_EVAL_SKILL: skill?.dir,
      PLANKEEP_EVAL_PLUGIN: pluginDir,
    },
  };
}

export function filesBefore({ dir }: Workspace): Snapshot {
  return readRecord<{ files: Snapshot }>(join(dir, SNAPSHOT_FILE))?.files ?? {};
}

export function runCommand(run: Run, command: Command): Promise<Exit> {
  const { machine, limits, workspace } = run;
  const launch = { ...limits, cwd: workspace.work, env: workspaceEnv(machine, workspace) };
  return runProcess(filled(run, command), launch);
}

function filled({ experiment, cell }: Run, command: Command): Command {
  const { suiteDir, runner } = experiment;
  const values = { suite: suiteDir, host: hostOf(runner)?.id ?? runner.id, task: cell.task.name };
  const fill = (word: string) =>
    word.replace(/\{(suite|host|task)\}/g, (_, name: keyof typeof values) => values[name]);
  return typeof command === "string" ? command : [fill(command[0]), ...command.slice(1).map(fill)];
}

function laterSteps(run: Run): NumberedStep[] {
  const { uninterrupted } = run.experiment.suite.arms[run.cell.arm.name] ?? {};
  return stepsOf(run.cell.task)
    .slice(1)
    .filter(({ step }) => !(uninterrupted && isBreak(step)))
    .map(({ number, step }) => ({
      number,
      step: typeof step === "object" && "run" in step ? { run: filled(run, step.run) } : step,
    }));
}

const holds = (sources: Sources, place: string) =>
  [...sources.keys()].some((path) => join("/", path, "/").startsWith(join("/", place, "/")));

function copyInto(folder: string, sources: Sources): void {
  for (const [path, file] of sources) cpSync(file, join(folder, path), { dereference: true });
}

function addCommands({ experiment, workspace }: Run, scripts: Readonly<Record<string, string>>): void {
  for (const [name, script] of Object.entries(scripts))
    addCommand(workspace, name, resolve(experiment.suiteDir, script));
}

async function setUp(run: Run, command: Command | undefined, field: string): Promise<string | undefined> {
  const exit = command === undefined ? undefined : await runCommand(run, command);
  if (!exit?.failure) return exit?.stdout.trim();
  throw new PlankeepError(
    "setup-failed",
    `${[command].flat().join(" ")}: ${exit.failure} ${lastWords(exit.stderr)}`,
    `Correct "${field}" in the suite.`,
  );
}

/** An arm's own commands and hooks, or else the suite's if it has a skill or a plugin. */
function equipmentOf({ experiment: { suite }, cell: { arm } }: Run) {
  const shared = folderOf(arm) ? suite : undefined;
  const own = suite.arms[arm.name];
  return { commands: own?.commands ?? shared?.commands ?? {}, hooks: own?.hooks ?? shared?.hooks ?? {} };
}

/** Under a runner that has no hooks, gives what they would have said. */
async function installHooks(run: Run): Promise<string | undefined> {
  const { commands, hooks } = equipmentOf(run);
  addCommands(run, commands);
  if (!hostOf(run.experiment.runner)) return setUp(run, hooks.stand_in, "hooks");
  await setUp(run, hooks.install, "hooks");
  return undefined;
}

interface Installed {
  readonly dir: string;
  readonly text: string;
}

function installSkill({ experiment, cell, workspace }: Run): Installed | undefined {
  const { skill } = cell.arm;
  if (!skill) return undefined;
  // If the hooks' installer brought its own copy of the skill, the arm's version replaces it.
  const [copy] = findFiles(workspace.home, `**/skills/${skill.name}/${SKILL_FILE}`);
  const usual = join(hostOf(experiment.runner)?.conventions.skillsDir ?? ".agents/skills", skill.name);
  const dir = join(workspace.home, copy ? dirname(copy) : usual);
  const text = skillText(skill.dir, skill.omitSections);
  copyInto(dir, skillSources(skill.dir));
  writeFile(join(dir, SKILL_FILE), text);
  return { dir, text };
}

function installPlugin({ cell, workspace }: Run): string | undefined {
  if (!cell.arm.plugin) return undefined;
  const dir = join(workspace.home, "plugin");
  copyInto(dir, skillSources(cell.arm.plugin.dir));
  return dir;
}

/** An agent under `handoff` has its own home, so it has to be told what is installed in this one. */
function skillBriefing(run: Run, { dir, text }: Installed): string {
  const commands = Object.keys(equipmentOf(run).commands).map(
    (name) =>
      `Wherever \`${name}\` is mentioned as a command, run \`node "${join(run.workspace.bin, name)}"\` in its place.`,
  );
  return [
    "## An installed skill",
    `The user has installed the skill below, whose files are in ${dir}\nUse it for this work.`,
    ...commands,
    `<skill>\n${text.trim()}\n</skill>`,
  ].join("\n\n");
}
