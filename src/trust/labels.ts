/** The labels of a repository and all its worktrees, by content. They hold no text. */
import type { Machine } from "../machine.ts";
import { stampOf, statsOf } from "../state/disk.ts";
import { appendToLog, readLog, recordFile } from "../state/records.ts";
import { repositoryOf } from "./repository.ts";
import type { Label } from "./rules.ts";

interface Batch {
  readonly label: Label;
  readonly keys: readonly string[];
}

let remembered: { stamp: string; labels: Map<string, Label> } | undefined;

export function readLabels(machine: Machine, root: string): ReadonlyMap<string, Label> {
  const stamp = labelsStamp(machine, root);
  if (remembered?.stamp === stamp) return remembered.labels;
  const labels = new Map<string, Label>();
  for (const batch of readLog<Batch>(labelsFile(machine, root))) {
    // Trust is given only by a rule or a person, so it is final whatever order two hooks wrote in.
    for (const key of Array.isArray(batch?.keys) ? batch.keys : [])
      if (batch?.label && labels.get(key) !== "trusted") labels.set(key, batch.label);
  }
  remembered = { stamp, labels };
  return labels;
}

export function addLabels(machine: Machine, root: string, label: Label, keys: readonly string[]): void {
  if (keys.length > 0) appendToLog(labelsFile(machine, root), { subject: repositoryOf(root), label, keys });
}

export function labelsStamp(machine: Machine, root: string): string {
  const file = labelsFile(machine, root);
  return file + stampOf(statsOf(file));
}

function labelsFile(machine: Machine, root: string): string {
  return recordFile(machine, "labels", repositoryOf(root));
}
