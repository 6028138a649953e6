/** One run of `install` or `uninstall`, worked out in full before anything is changed. */
import type { Host } from "../hosts/host.ts";
import type { EntryKind, Problem } from "../hosts/setup.ts";
import type { Machine } from "../machine.ts";
import type { Change } from "./change.ts";
import { readConfigData } from "./config-file.ts";
import { versionOf } from "./discover.ts";
import { chooseEntry, obstaclesIn } from "./fit.ts";
import { exclusionChanges, trackedAmong } from "./git.ts";
import { filesOf, installJob, type Job, uninstallJob } from "./install.ts";
import { readManifest } from "./manifest.ts";
import { siteOf } from "./site.ts";

export interface Work {
  readonly jobs: readonly (Job & { readonly notes?: readonly string[] })[];
  readonly refusals: readonly (Problem & { readonly host: Host })[];
  /** What keeps a project install out of git. */
  readonly exclusions: readonly Change[];
}

/** `project` is the project's root, for an install that is not the user's own. */
export function installWork(
  hosts: readonly Host[],
  machine: Machine,
  project?: string,
  entry?: EntryKind,
): Work {
  const outcomes = hosts.map((host) => prepare(host, machine, project, entry));
  const jobs = outcomes.filter((outcome) => "apply" in outcome);
  const files = jobs.flatMap((job) => job.files);
  return {
    jobs,
    refusals: outcomes.filter((outcome) => "cause" in outcome),
    exclusions: project ? exclusionChanges(machine, project, "add", files) : [],
  };
}

export function uninstallWork(hosts: readonly Host[], machine: Machine, project?: string): Work {
  const jobs = hosts.map((host) => uninstallJob(host, siteOf(host, machine, project)));
  const files = jobs.flatMap((job) => job.files);
  return {
    jobs,
    refusals: [],
    exclusions: project ? exclusionChanges(machine, project, "remove", files) : [],
  };
}

function prepare(host: Host, machine: Machine, project: string | undefined, asked: EntryKind | undefined) {
  const site = siteOf(host, machine, project);
  const chosen = asked ?? readManifest(machine, site.dir)?.chosenEntry;
  const version = versionOf(host, machine);
  const tracked = project ? trackedAmong(machine, project, filesOf(host, site)) : [];
  const doubt =
    (tracked.length > 0 && "A teammate's machine would have no server to start.") ||
    (host.versions?.resident && !version && `No \`${host.program}\` on PATH could say its version.`);
  const outcome = chooseEntry(obstaclesIn(host, machine, project, version), chosen, doubt || undefined);
  if ("refusal" in outcome) return { host, ...outcome.refusal };

  const job = installJob(host, { ...site, entry: outcome.entry, isShared: tracked.length > 0 }, chosen);
  const hasServer = host.setup({ ...site, entry: "resident" }).probes.some(({ kind }) => kind === "resident");
  const isOutranked = host.packaged?.comesFirst && host.packaged.installedAt(machine, readConfigData);
  const notes = [
    isOutranked && "The plugin from the marketplace runs in place of these hooks, until you uninstall it.",
    tracked.length > 0 &&
      `Git tracks ${tracked.join(", ")}, and plankeep's part names paths of this machine. Leave it out of your commits.`,
    hasServer && outcome.reason && `${outcome.reason} Hooks start a process for each event instead.`,
  ];
  return { ...job, notes: notes.filter((note) => typeof note === "string") };
}
