// Turns a suite and the user's choices into an experiment, refusing what cannot work before anything is spent.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parse as parseYaml } from "yaml";
import { bestEffort, ifPresent, PlankeepError } from "../error.ts";
import type { Machine } from "../machine.ts";
import {
  type Arm,
  type Experiment,
  MANIFEST,
  type Manifest,
  readRecord,
  sha256,
  writeRecord,
} from "./experiment.ts";
import { type Sources, skillSources, skillText, workSources } from "./inputs.ts";
import { ARM_NAME, BASELINE, invalidSuite, readSuite, SUBJECT, type Suite } from "./suite.ts";

export interface Choices
  extends Pick<Manifest, "runs" | "shard" | "seed" | "runner" | "judge" | "passEnv" | "timeoutSeconds"> {
  readonly suiteFile: string;
  readonly skillDir: string;
  /** Further arms: the folder of each one's skill, by its name. */
  readonly moreArms: Readonly<Record<string, string>>;
  /** `true` compares the subject with every other arm. */
  readonly compare: true | readonly string[];
}

function skillName(dir: string): string {
  const frontMatter = /^---\r?\n(.*?)\r?\n---/s.exec(skillText(dir))?.[1] ?? "";
  // Hosts accept front matter that YAML does not, and then go by the folder too.
  const name: unknown = bestEffort(() => parseYaml(frontMatter, { logLevel: "error" }).name);
  return typeof name === "string" && /^\w[\w.-]*$/.test(name) ? name : basename(dir);
}

function armsOf(suite: Suite, suiteDir: string, { skillDir, moreArms }: Choices): Arm[] {
  const names = new Set([SUBJECT, BASELINE, ...Object.keys(suite.arms)]);
  for (const name of Object.keys(moreArms)) {
    if (names.has(name) || !ARM_NAME.test(name)) {
      throw new PlankeepError(
        "usage",
        `"${name}" cannot name an arm.`,
        "Use a new name made of a-z, 0-9 and _.",
      );
    }
    names.add(name);
  }
  return [...names].map((name) => {
    const { skill = name !== BASELINE, omit_sections = [], folders = [] } = suite.arms[name] ?? {};
    if (skill === false) return { name, folders };
    const dir = moreArms[name] ?? (skill === true ? skillDir : resolve(suiteDir, skill));
    return { name, folders, skill: { dir, name: skillName(dir), omitSections: omit_sections } };
  });
}

export function fingerprintOf(manifest: Omit<Manifest, "fingerprint">): string {
  const { suite, arms, runner, seed } = manifest;
  const hashes = (sources: Sources) => [...sources].map(([path, file]) => [path, sha256(readFileSync(file))]);
  const inputs = arms.map((arm) => [
    arm.name,
    arm.skill && [skillText(arm.skill.dir, arm.skill.omitSections), hashes(skillSources(arm.skill.dir))],
    suite.evals.map((task) => hashes(workSources(manifest, task, arm))),
  ]);
  return sha256(JSON.stringify([suite, inputs, runner, seed]));
}

export function designExperiment(machine: Machine, choices: Choices): Manifest {
  const { suiteFile, skillDir, moreArms: _, compare, ...settings } = choices;
  const suite = readSuite(suiteFile);
  const suiteDir = dirname(suiteFile);
  for (const [name, script] of Object.entries(suite.commands)) {
    const file = resolve(suiteDir, script);
    if (!existsSync(file)) throw invalidSuite(`The command "${name}" needs ${file}, which does not exist.`);
  }
  const arms = armsOf(suite, suiteDir, choices);
  const rivals = arms.slice(1).map(({ name }) => name);
  const unknown = compare === true ? undefined : compare.find((name) => !rivals.includes(name));
  if (unknown) {
    throw new PlankeepError(
      "usage",
      `There is no arm "${unknown}" to compare with.`,
      `Choose from ${rivals.join(", ")}.`,
    );
  }
  const manifest = {
    ...settings,
    startedAt: new Date(machine.now()).toISOString(),
    skillName: suite.skill_name ?? skillName(skillDir),
    suiteDir,
    suite,
    arms,
    compare: compare === true ? rivals : compare,
  };
  return { ...manifest, fingerprint: fingerprintOf(manifest) };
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
