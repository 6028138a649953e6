import { existsSync } from "node:fs";
import { sep } from "node:path";
import { PlankeepError } from "../../error.ts";
import { HOSTS } from "../../hosts/index.ts";
import type { EntryKind } from "../../hosts/setup.ts";
import { applyChange, type Change } from "../../install/change.ts";
import { copyChanges } from "../../install/copy.ts";
import { isPresent } from "../../install/discover.ts";
import {
  copySweep,
  hostsWithPlugin,
  isCopyInUse,
  mergingSweep,
  NOTHING,
  stateSweep,
} from "../../install/leftovers.ts";
import { installWork, uninstallWork, type Work } from "../../install/request.ts";
import { chooseRuntimes, recordRuntimes } from "../../install/runtimes.ts";
import { copyDir, type Machine, stateDir } from "../../machine.ts";
import { findProject } from "../../plan/files/project.ts";
import { settleState } from "../../state/lodging.ts";
import { DIST } from "../dist.ts";
import { output, printJson, printPainted } from "../output.ts";
import { HOST_IDS, hostById } from "./choose.ts";

export interface InstallOptions {
  readonly project?: boolean;
  readonly dryRun?: boolean;
  readonly json?: boolean;
  readonly runtime?: "node" | "bun";
  readonly entry?: EntryKind;
  readonly purge?: boolean;
}

/** What changes that belongs to no one host. */
interface Shared {
  readonly copy: readonly Change[];
  readonly merging?: readonly Change[];
  readonly state?: readonly Change[];
  readonly note?: string;
}

/** A host that cannot take plankeep is left alone, and does not hold up the others. */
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
  const runtimes = chooseRuntimes(machine, options.runtime);
  const work = installWork(hosts, machine, projectOf(machine, options), options.entry);
  const copy = work.jobs.length > 0 ? copyChanges(machine, DIST, runtimes) : [];
  if (!options.dryRun) {
    copy.forEach(applyChange);
    if (copy.length > 0) recordRuntimes(machine, runtimes);
    if (work.jobs.length > 0) settleState(machine);
    apply(work);
  }
  const copied: Change[] = copy[0] ? [{ action: copy[0].action, path: copyDir(machine) + sep }] : [];
  report(machine, work, { copy: copied }, options, "Already installed.");
  if (work.refusals.length > 0) process.exitCode = 1;
}

export function uninstall(machine: Machine, ids: readonly string[], options: InstallOptions): void {
  const hosts = ids.length > 0 ? [...new Set(ids)].map(hostById) : HOSTS;
  const work = uninstallWork(hosts, machine, projectOf(machine, options));
  if (!options.dryRun) apply(work);
  const jobs = ids.length > 0 ? work.jobs : work.jobs.filter(({ changes }) => changes.length > 0);
  const leaving = work.jobs.map(({ dir }) => dir);
  const isLast = !isCopyInUse(machine, leaving);
  const stillUsedBy = isLast
    ? hostsWithPlugin(machine).map((name) => `the marketplace's plugin in ${name}`)[0]
    : "another install";
  const sweeps = {
    copy: isLast ? copySweep(machine) : NOTHING,
    merging: stillUsedBy ? NOTHING : mergingSweep(machine),
    state: options.purge && !stillUsedBy ? stateSweep(machine) : NOTHING,
  };
  if (!options.dryRun) for (const sweep of Object.values(sweeps)) sweep.apply();
  const note = keptNote(machine, options, stillUsedBy);
  const { copy, merging, state } = sweeps;
  const shared = { copy: copy.changes, merging: merging.changes, state: state.changes, note };
  report(machine, { ...work, jobs }, shared, options, "Not installed.");
  if (options.purge && stillUsedBy) process.exitCode = 1;
}

function keptNote(
  machine: Machine,
  { purge }: InstallOptions,
  stillUsedBy: string | undefined,
): string | undefined {
  if (purge)
    return (
      stillUsedBy && `Nothing was purged, because ${stillUsedBy} needs private state. Remove that first.`
    );
  if (stillUsedBy || !existsSync(stateDir(machine))) return undefined;
  return "Your kept prompts, approvals and undo history stay. `plankeep uninstall --purge` erases them.";
}

function projectOf(machine: Machine, { project }: InstallOptions): string | undefined {
  return project ? findProject(machine.cwd, {}) : undefined;
}

function apply({ jobs, exclusions }: Work): void {
  for (const job of jobs) job.apply();
  exclusions.forEach(applyChange);
}

function report(
  { home, env }: Machine,
  { jobs, refusals, exclusions }: Work,
  { copy, merging = [], state = [], note }: Shared,
  { json, dryRun = false }: InstallOptions,
  whenIdle: string,
): void {
  const brief = (changes: readonly Change[]) => changes.map(({ action, path }) => ({ action, path }));
  if (json) {
    printJson({
      dryRun,
      hosts: jobs.map(({ host, changes, notes, nextStep }) => ({
        id: host.id,
        changes: brief(changes),
        notes,
        nextStep,
      })),
      refused: refusals.map(({ host, cause, fix }) => ({ id: host.id, cause, fix })),
      copy: brief(copy),
      git: brief([...exclusions, ...merging]),
      state: brief(state),
      note,
    });
    return;
  }
  const { paint } = output(env);
  const line = ({ action, path }: Change) =>
    paint(undefined, `  ${action} ${path.replace(home + sep, `~${sep}`)}`);
  const section = (title: string, changes: readonly Change[]) =>
    changes.length > 0 ? [paint("bold", title), ...changes.map(line)] : [];
  const lines = [
    ...jobs.flatMap(({ host, changes, notes = [], nextStep }) => [
      paint("bold", host.name),
      ...(changes.length > 0 ? changes.map(line) : [`  ${whenIdle}`]),
      ...notes.map((note) => paint(undefined, `  Note: ${note}`)),
      ...(nextStep ? [paint("yellow", `  Next: ${nextStep}`)] : []),
    ]),
    ...section("The copy of plankeep that hooks run", copy),
    ...section("The list that keeps a project install out of git", exclusions),
    ...section("How git merges plans", merging),
    ...section("Private state and undo history", state),
    ...refusals.flatMap(({ host, cause, fix }) => [
      paint("bold", host.name),
      paint("red", `  Left as it was: ${cause}`),
      paint(undefined, `  Fix: ${fix}`),
    ]),
  ];
  if (lines.length === 0) lines.push(whenIdle);
  if (note) lines.push(paint(undefined, note));
  if (dryRun) lines.push("", "That was a dry run, and nothing was changed.");
  printPainted(lines);
}
