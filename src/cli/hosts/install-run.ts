import { sep } from "node:path";
import { PlankeepError } from "../../error.ts";
import type { Host } from "../../hosts/host.ts";
import { HOSTS } from "../../hosts/index.ts";
import { applyChange, type Change } from "../../install/change.ts";
import { copyChanges } from "../../install/copy.ts";
import { isPresent, runtimesFor, thisNode } from "../../install/discover.ts";
import { installJob, type Job, removeCopyIfUnused, uninstallJob } from "../../install/install.ts";
import { hostDir, siteOf } from "../../install/site.ts";
import { copyDir, type Machine } from "../../machine.ts";
import { findProject } from "../../plan/files/project.ts";
import { DIST } from "../dist.ts";
import { output, printJson, printPainted } from "../output.ts";
import { HOST_IDS, hostById } from "./choose.ts";
import type { InstallOptions } from "./install.ts";

export function install(machine: Machine, ids: readonly string[], options: InstallOptions): void {
  const hosts =
    ids.length > 0 ? [...new Set(ids)].map(hostById) : HOSTS.filter((host) => isPresent(host, machine));
  if (hosts.length === 0) {
    throw new PlankeepError(
      "no-host",
      "No agent host was found on this machine.",
      `Name one of: ${HOST_IDS}.`,
    );
  }
  const jobs = hosts.map((host) => installJob(host, site(host, machine, options)));
  const copy = copyChanges(machine, DIST, thisNode());
  if (!options.dryRun) {
    copy.forEach(applyChange);
    for (const job of jobs) job.apply();
  }
  const copied: Change[] = copy[0] ? [{ action: copy[0].action, path: copyDir(machine) + sep }] : [];
  report(machine, jobs, copied, options, "Already installed.");
}

export function uninstall(machine: Machine, ids: readonly string[], options: InstallOptions): void {
  const hosts = ids.length > 0 ? [...new Set(ids)].map(hostById) : HOSTS;
  const jobs = hosts.map((host) => uninstallJob(host, site(host, machine, options)));
  if (!options.dryRun) for (const job of jobs) job.apply();
  const removed = !options.dryRun && removeCopyIfUnused(machine);
  const copy: Change[] = removed ? [{ action: "remove", path: copyDir(machine) + sep }] : [];
  const shown = ids.length > 0 ? jobs : jobs.filter(({ changes }) => changes.length > 0);
  report(machine, shown, copy, options, "Not installed.");
}

function site(host: Host, machine: Machine, { project, runtime }: InstallOptions) {
  const root = project ? findProject(machine.cwd, {}) : undefined;
  return siteOf(host, machine, root, runtimesFor(machine, hostDir(host, machine, root), runtime));
}

function report(
  { home, env }: Machine,
  jobs: readonly Job[],
  copy: readonly Change[],
  { json, dryRun = false }: InstallOptions,
  whenIdle: string,
): void {
  const brief = (changes: readonly Change[]) => changes.map(({ action, path }) => ({ action, path }));
  if (json) {
    const hosts = jobs.map(({ host, changes, nextStep }) => ({
      id: host.id,
      changes: brief(changes),
      nextStep,
    }));
    printJson({ dryRun, hosts, copy: brief(copy) });
    return;
  }
  const { paint } = output(env);
  const line = ({ action, path }: Change) =>
    paint(undefined, `  ${action} ${path.replace(home + sep, `~${sep}`)}`);
  const lines = jobs.flatMap(({ host, changes, nextStep }) => [
    paint("bold", host.name),
    ...(changes.length > 0 ? changes.map(line) : [`  ${whenIdle}`]),
    ...(nextStep ? [paint("yellow", `  Next: ${nextStep}`)] : []),
  ]);
  if (copy.length > 0) lines.push(paint("bold", "The copy of plankeep that hooks run"), ...copy.map(line));
  if (lines.length === 0) lines.push(whenIdle);
  if (dryRun) lines.push("", "That was a dry run, and nothing was changed.");
  printPainted(lines);
}
