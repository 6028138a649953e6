import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bestEffort, errorMessage, PlankeepError } from "../error.ts";
import type { Host } from "../hosts/host.ts";
import type { Problem, Site } from "../hosts/setup.ts";
import type { Machine } from "../machine.ts";
import { placeById } from "../plan/files/choose.ts";
import { findProject, livePlaces } from "../plan/files/project.ts";
import { readPlanText } from "../plan/files/read.ts";
import { readConfig } from "../state/config.ts";
import { recordFile, removeRecord, writeRecord } from "../state/records.ts";
import { configFile } from "../state/settings.ts";
import { readConfigData } from "./config-file.ts";
import { copyChanges } from "./copy.ts";
import { isPresent, runtimesFor } from "./discover.ts";
import { installJob, isInstalled } from "./install.ts";
import { readManifest } from "./manifest.ts";
import { fire } from "./probe.ts";
import { hostDir, siteOf } from "./site.ts";

const RIVAL = "planning-with-files";

export interface HostReport {
  readonly id: string;
  readonly name: string;
  readonly present: boolean;
  /** Each install, with the entries that were fired and answered. */
  readonly installs: readonly { scope: Site["scope"]; dir: string; answered: readonly string[] }[];
  readonly problems: readonly Problem[];
}

/** `dist` is the running program's folder, against which the stable copy is compared. */
export async function examineHost(
  host: Host,
  machine: Machine,
  project: string,
  dist: string,
): Promise<HostReport> {
  const sites = [undefined, project].map((root) => {
    const dir = hostDir(host, machine, root);
    // Judged as it was installed, which may have been with another Node than this one.
    const { node, runtime } = readManifest(machine, dir) ?? runtimesFor(machine, dir);
    return siteOf(host, machine, root, { node, runtime });
  });
  const distinct = sites[0]?.dir === sites[1]?.dir ? sites.slice(0, 1) : sites;
  const installed = distinct.filter((site) => isInstalled(host, site));
  const problems: Problem[] = [];
  const installs = [];
  for (const site of installed) {
    const answered: string[] = [];
    problems.push(...(await examineSite(host, site, dist, answered).catch(asProblems)));
    installs.push({ scope: site.scope, dir: site.dir, answered });
  }
  if (installed.length > 1) {
    const fix = `Run \`plankeep uninstall ${host.id} --project\`.`;
    problems.push({
      cause: "It is installed for both the user and the project, so hooks may fire twice.",
      fix,
    });
  }
  const rival = installed.length > 0 ? distinct.flatMap(({ dir }) => rivalIn(dir))[0] : undefined;
  if (rival) {
    const cause = `${RIVAL} is active too (${rival}). Its hooks repeat the plan with no seal.`;
    problems.push({ cause, fix: "Remove it. plankeep reads its files as they are." });
  }
  return { id: host.id, name: host.name, present: isPresent(host, machine), installs, problems };
}

/** What would make a hook fail in this project, whatever the host. */
export async function examineSurroundings(machine: Machine): Promise<Problem[]> {
  const { problem } = await readConfig(machine);
  const attempt = (check: () => unknown) =>
    Promise.resolve()
      .then(check)
      .then((): Problem[] => [], asProblems);
  const project = () => findProject(machine.cwd, machine.env);
  const found = await Promise.all([
    attempt(() => {
      const trial = recordFile(machine, "conversation", "doctor");
      writeRecord(trial, {});
      removeRecord(trial);
    }),
    attempt(() => (machine.env.PLAN_ID ? placeById(project(), machine.env.PLAN_ID) : project())),
    ...(bestEffort(() => livePlaces(project())) ?? []).map((place) => attempt(() => readPlanText(place))),
  ]);
  const config = problem
    ? [{ cause: `${configFile(machine)}: ${problem}`, fix: "Mend it. Until then the defaults apply." }]
    : [];
  return [...config, ...found.flat()];
}

async function examineSite(host: Host, site: Site, dist: string, answered: string[]): Promise<Problem[]> {
  const fix = `Run \`plankeep install ${host.id}${site.scope === "project" ? " --project" : ""}\`.`;
  const missing = [site.node, site.runtime].find((program) => !existsSync(program));
  if (missing) return [{ cause: `The hooks run ${missing}, which is gone.`, fix }];

  const program = copyChanges(site.machine, dist, site.node).filter(({ path }) => /\.[cm]js$/.test(path));
  const [outdated] = [...installJob(host, site).changes, ...program];
  const state = outdated?.action === "create" ? "missing" : "changed or out of date";
  const problems: Problem[] = outdated ? [{ cause: `${outdated.path} is ${state}.`, fix }] : [];
  for (const probe of host.setup(site).probes) {
    const failure = await fire(host, site, probe);
    if (failure) problems.push({ cause: `The ${probe.kind} entry failed: ${failure}`, fix });
    else answered.push(probe.kind);
  }
  return [...problems, ...(host.diagnose?.(site, readConfigData) ?? [])];
}

function rivalIn(dir: string): string[] {
  const skill = join(dir, "skills", RIVAL);
  // A config names it in a hook's command or as a plugin. A plugin that is switched off does no harm.
  const activeMention = new RegExp(`${RIVAL}(?![^"]*"\\s*:\\s*false)`);
  const configs = ["settings.json", "settings.local.json", "hooks.json"].map((name) => join(dir, name));
  const mentions = configs.filter((file) =>
    activeMention.test(bestEffort(() => readFileSync(file, "utf8")) ?? ""),
  );
  return existsSync(skill) ? [skill, ...mentions] : mentions;
}

function asProblems(error: unknown): Problem[] {
  const fix =
    error instanceof PlankeepError ? error.fix : "Check that the path exists and that you may write to it.";
  return [{ cause: errorMessage(error), fix }];
}
