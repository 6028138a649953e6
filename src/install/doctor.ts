import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bestEffort, errorMessage, PlankeepError } from "../error.ts";
import type { Host } from "../hosts/host.ts";
import type { Obstacle, Probe, Problem, Site } from "../hosts/setup.ts";
import type { Machine } from "../machine.ts";
import { placeById } from "../plan/files/choose.ts";
import { findProject, livePlaces } from "../plan/files/project.ts";
import { readPlanText } from "../plan/files/read.ts";
import { readConfig } from "../state/config.ts";
import { recordFile, removeRecord, writeRecord } from "../state/records.ts";
import { configFile } from "../state/settings.ts";
import { readConfigData } from "./config-file.ts";
import { copyChanges } from "./copy.ts";
import { isPresent, versionOf } from "./discover.ts";
import { obstaclesIn, stopping } from "./fit.ts";
import { installJob, isInstalled } from "./install.ts";
import { fire } from "./probe.ts";
import { chooseRuntimes, recordedRuntimes } from "./runtimes.ts";
import { siteOf } from "./site.ts";

const RIVAL = "planning-with-files";

export interface Install {
  /** `marketplace` is the packed package, which the host installed as a plugin. */
  readonly scope: Site["scope"] | "marketplace";
  readonly dir: string;
  /** The entries that were fired, and answered. */
  readonly answered: string[];
}

export interface HostReport {
  readonly id: string;
  readonly name: string;
  readonly present: boolean;
  readonly version?: string;
  readonly installs: readonly Install[];
  readonly problems: readonly Problem[];
}

/** `dist` is the running program's folder, against which the stable copy is compared. */
export async function examineHost(
  host: Host,
  machine: Machine,
  project: string,
  dist: string,
): Promise<HostReport> {
  const [user, local] = [siteOf(host, machine, undefined), siteOf(host, machine, project)];
  const sites = user.dir === local.dir ? [user] : [user, local];
  const installed = sites.filter((site) => isInstalled(host, site));
  const installs: Install[] = installed.map(({ scope, dir }) => ({ scope, dir, answered: [] }));
  // A config that cannot be read is reported below, if anything is installed.
  const plugin = bestEffort(() => host.packaged?.installedAt(machine, readConfigData));
  if (plugin) installs.push({ scope: "marketplace", dir: plugin, answered: [] });
  const report = { id: host.id, name: host.name, present: isPresent(host, machine), installs, problems: [] };
  if (installs.length === 0) return report;

  const version = versionOf(host, machine);
  const examine = async (install: Install): Promise<Problem[]> => {
    const site = installed.find(({ dir }) => dir === install.dir);
    const found = obstaclesIn(host, site ? machine : { ...machine, pluginDir: plugin }, project, version);
    const obstacles = found.filter(({ isWorkedAround }) => !isWorkedAround);
    return site
      ? examineSite(host, site, install, obstacles, dist)
      : examinePlugin(host, user, install, obstacles);
  };
  const runsPlugin = plugin !== undefined && (installed.length === 0 || host.packaged?.comesFirst === true);
  const problems: Problem[] = [];
  for (const install of installs.filter(({ scope }) => (scope === "marketplace") === runsPlugin))
    problems.push(...(await examine(install).catch(asProblems)));
  if (installed.length > 1) {
    const cause = "It is installed for both the user and the project, so hooks may fire twice.";
    problems.push({ cause, fix: `Run \`plankeep uninstall ${host.id} --project\`.` });
  }
  const [rival] = sites.flatMap(({ dir }) => rivalIn(dir));
  if (rival) {
    const cause = `${RIVAL} is active too (${rival}). Its hooks repeat the plan with no seal.`;
    problems.push({ cause, fix: "Remove it. plankeep reads its files as they are." });
  }
  return { ...report, version, problems };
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
  const silenced =
    machine.env.PLANNING_DISABLED === "1"
      ? [{ cause: "PLANNING_DISABLED=1 silences hooks.", fix: "Unset it." }]
      : [];
  return [...config, ...silenced, ...found.flat()];
}

async function examineSite(
  host: Host,
  site: Site,
  install: Install,
  obstacles: readonly Obstacle[],
  dist: string,
): Promise<Problem[]> {
  const { machine, scope, entry } = site;
  const command = `plankeep install ${host.id}${scope === "project" ? " --project" : ""}`;
  const fix = `Run \`${command}\`.`;
  // Judged as it was installed, which may have been with another Node than this one.
  const runtimes = recordedRuntimes(machine) ?? chooseRuntimes(machine);
  const gone = [runtimes.node, runtimes.runtime].find((program) => !existsSync(program));
  const [outdated] = [...installJob(host, site).changes, ...copyChanges(machine, dist, runtimes)];
  const state = outdated?.action === "create" ? "missing" : "changed or out of date";
  const withoutServer = `Run \`${command} --entry command\`, which needs no server.`;
  return [
    ...stopping(entry, obstacles).map(fixingServerBy(withoutServer)),
    ...(gone ? [{ cause: `Hooks were set up with ${gone}, which is gone.`, fix }] : []),
    ...(outdated ? [{ cause: `${outdated.path} is ${state}.`, fix }] : []),
    ...(await fireAll(host, machine, host.setup(site).probes, install, fix)),
    ...((await host.diagnose?.(site, readConfigData)) ?? []),
  ];
}

async function examinePlugin(
  host: Host,
  user: Site,
  install: Install,
  obstacles: readonly Obstacle[],
): Promise<Problem[]> {
  const fix = `Put Node on PATH, or uninstall the plugin and run \`plankeep install ${host.id}\`.`;
  const withoutServer = `Uninstall the plugin, and run \`plankeep install ${host.id} --entry command\`.`;
  return [
    ...obstacles.filter(({ stops }) => stops !== "install").map(fixingServerBy(withoutServer)),
    ...(await fireAll(host, user.machine, host.packaged?.probes(install.dir) ?? [], install, fix)),
    ...((await host.diagnose?.(user, readConfigData)) ?? []),
  ];
}

function fixingServerBy(fix: string): (obstacle: Obstacle) => Problem {
  return (obstacle) => ({ cause: obstacle.cause, fix: obstacle.stops === "resident" ? fix : obstacle.fix });
}

async function fireAll(
  host: Host,
  machine: Machine,
  probes: readonly Probe[],
  { answered }: Install,
  fix: string,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const probe of probes) {
    const failure = await fire(host, machine, probe);
    if (failure) problems.push({ cause: `The ${probe.kind} entry failed: ${failure}`, fix });
    else answered.push(probe.kind);
  }
  return problems;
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
