// Turns a suite and the user's choices into an experiment, refusing what cannot work before anything is spent.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ifPresent, PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import { type ArmChoices, armsOf } from "./arms.ts";
import { type Experiment, MANIFEST, type Manifest, readRecord, sha256, writeRecord } from "./experiment.ts";
import { listedParts, type Sources, skillSources, skillText, workSources } from "./inputs.ts";
import { readSuite } from "./read-suite.ts";
import { hostOf } from "./runners/hosts.ts";
import { invalidSuite, type Suite, type Task } from "./suite.ts";

export interface Choices
  extends ArmChoices,
    Pick<Manifest, "runs" | "shard" | "only" | "seed" | "runner" | "judge" | "passEnv" | "timeoutSeconds"> {
  readonly suiteFile: string;
  /** `true` compares the subject with every other arm. */
  readonly compare: true | readonly string[];
}

type Design = Omit<Manifest, "fingerprint">;

export function fingerprintOf(design: Design): string {
  const { suite, arms, runner, seed } = design;
  const hashes = (sources: Sources) => [...sources].map(([path, file]) => [path, sha256(readFileSync(file))]);
  const inputs = arms.map((arm) => [
    arm.name,
    arm.skill
      ? [skillText(arm.skill.dir, arm.skill.omitSections), hashes(skillSources(arm.skill.dir))]
      : arm.plugin && hashes(skillSources(arm.plugin.dir)),
    suite.evals.map((task) => hashes(workSources(design, task, arm))),
  ]);
  return sha256(JSON.stringify([suite, inputs, runner, seed]));
}

export function designExperiment(machine: Machine, choices: Choices): Manifest {
  const { suiteFile, skillDir, moreArms: _, compare, ...settings } = choices;
  const { suite, ignored } = readSuite(suiteFile, machine);
  const suiteDir = dirname(suiteFile);
  const arms = armsOf(suite, suiteDir, choices);
  const design = {
    ...settings,
    startedAt: new Date(machine.now()).toISOString(),
    skillName: suite.skill_name ?? arms[0]?.skill?.name ?? basename(skillDir),
    suiteDir,
    suite,
    arms,
    compare: compare === true ? arms.slice(1).map(({ name }) => name) : compare,
  };
  requireScripts(suite, suiteDir);
  requireRivals(design);
  requireNames(design);
  requireAbleRunner(design);
  const fingerprint = fingerprintOf(design);
  return { ...design, fingerprint, warnings: [...ignored, ...idleTasks(design), ...withheld(design)] };
}

function requireScripts({ commands, programs, arms }: Suite, suiteDir: string): void {
  const tables = [commands, programs, ...Object.values(arms).map((arm) => arm.commands)];
  for (const [name, script] of tables.flatMap((table) => Object.entries(table ?? {}))) {
    const file = resolve(suiteDir, script);
    if (!existsSync(file)) throw invalidSuite(`The command "${name}" needs ${file}, which does not exist.`);
  }
}

function requireRivals({ arms, compare, suite }: Design): void {
  const rivals = arms.slice(1).map(({ name }) => name);
  const unknown = [...compare, suite.primary].find((name) => name && !rivals.includes(name));
  if (!unknown) return;
  throw new PlankeepError(
    "usage",
    `There is no arm "${unknown}" to compare with.`,
    `Choose from ${rivals.join(", ")}.`,
  );
}

function requireNames({ only = [], suite, arms }: Design): void {
  const names = [...suite.evals, ...arms].map(({ name }) => name);
  const unknown = only.find((name) => !names.includes(name));
  if (unknown === undefined) return;
  throw new PlankeepError(
    "usage",
    `There is no task or arm "${unknown}".`,
    `Choose from ${names.join(", ")}.`,
  );
}

function requireAbleRunner({ runner, suite, arms }: Design): void {
  const { dialogue, plugin } = hostOf(runner)?.headless ?? {};
  const refuse = (what: string) =>
    new PlankeepError("usage", `The ${runner.id} runner cannot ${what}.`, "Use claude-code or relay.");
  const stepped = suite.evals.find(({ steps }) => steps?.length);
  if (runner.id === "command") return;
  if (stepped && !dialogue) throw refuse(`follow the steps of ${stepped.name}`);
  const plugged = arms.find((arm) => arm.plugin);
  if (plugged && !plugin) throw refuse(`load the plugin of ${plugged.name}`);
}

/** A task with nothing to assert is worth a warning, and a suite of only such tasks is not worth its runs. */
function idleTasks({ suite, compare, runner }: Design): string[] {
  const asserts = ({ checks, expectations }: Task) =>
    expectations.length > 0 || checks.some(({ type }) => type !== "tool_used" || runner.id !== "handoff");
  const idle = compare.length > 0 ? [] : suite.evals.filter((task) => !asserts(task));
  if (idle.length < suite.evals.length) return idle.map(({ name }) => `${name} has nothing to assert.`);
  throw new PlankeepError(
    "bad-suite",
    "The suite has nothing to assert, so its runs could show nothing.",
    'Give an eval "checks" or "expectations" that this runner can test, or add --compare.',
  );
}

function withheld(design: Design): string[] {
  const parts = new Set(design.suite.evals.flatMap((task) => listedParts(design, task)));
  const named = [...parts].slice(0, 5).join(", ") + (parts.size > 5 ? ` and ${parts.size - 5} more` : "");
  return parts.size > 0 ? [`Kept from arms without the skill, as part of it: ${named}.`] : [];
}

/** Starts an experiment in `dir`, or takes up the same one again. Results of two experiments never mix. */
export function startExperiment(dir: string, manifest: Manifest): Experiment {
  const earlier = readRecord<Manifest>(join(dir, MANIFEST));
  const fault = earlier ? conflict(earlier, manifest) : foreignFiles(dir);
  if (fault) throw new PlankeepError("out-in-use", `${dir} ${fault}.`, "Choose another folder with --out.");
  const current = { ...manifest, startedAt: earlier?.startedAt ?? manifest.startedAt };
  writeRecord(join(dir, MANIFEST), current);
  return { ...current, dir };
}

function conflict(earlier: Manifest, next: Manifest): string | undefined {
  if (earlier.fingerprint !== next.fingerprint) {
    return "holds results from another suite, skill, input, runner, model or seed";
  }
  if (earlier.runs > next.runs) return `holds ${earlier.runs} runs of each task, and --runs can only grow`;
  if (next.shard && JSON.stringify(earlier.shard) !== JSON.stringify(next.shard))
    return "holds another shard";
  return undefined;
}

function foreignFiles(dir: string): string | undefined {
  const taken = ifPresent(() => readdirSync(dir))?.find((name) =>
    /^(eval-|report\.|benchmark\.|junit\.)/.test(name),
  );
  return taken && `already holds ${taken}, which plankeep did not write`;
}
