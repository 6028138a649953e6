/**
 * Cursor gives a subagent a conversation id of its own, and nothing in its events names its parent (3.18.25).
 * So an id that is first met in mid-turn belongs to whoever is waiting for a subagent in that workspace.
 */
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../../error.ts";
import { keyOf } from "../../key.ts";
import type { Machine } from "../../machine.ts";
import {
  claimRecord,
  conversationFile,
  ownerDir,
  readRecord,
  removeRecord,
  writeRecord,
} from "../../state/records.ts";

/** A subagent makes its first call well within this, and one whose stop was lost is forgotten after it. */
const PATIENCE_MS = 30 * 60 * 1000;

interface Lineage {
  /** The conversation that the person types in. */
  readonly root: string;
}

export function knownRoot(machine: Machine, id: string): string | undefined {
  return readRecord<Lineage>(conversationFile(machine, id, "lineage"))?.root;
}

/** Notes that a person types in this conversation, and says whether that is news. */
export function meetRoot(machine: Machine, id: string): boolean {
  return claimRecord<Lineage>(conversationFile(machine, id, "lineage"), { root: id });
}

export function rootOf(machine: Machine, id: string, workspace: string): string {
  const known = knownRoot(machine, id);
  if (known) return known;
  const waiting = waitingIn(machine, workspace);
  if (waiting.length > 1)
    for (const root of waiting) claimRecord(conversationFile(machine, root, "mixed-up"), {});
  const [root = id] = waiting;
  // Where nothing can be written the core finds that out too, and tells the user.
  bestEffort(() => claimRecord<Lineage>(conversationFile(machine, id, "lineage"), { root }));
  return root;
}

/** Whether one of its subagents may have been taken for another conversation's. */
export function isMixedUp(machine: Machine, root: string): boolean {
  return readRecord(conversationFile(machine, root, "mixed-up")) !== undefined;
}

export function beginWaiting(machine: Machine, workspace: string, subagent: string, root: string): void {
  writeRecord<Lineage>(join(waitingDir(machine, workspace), keyOf(subagent)), { root });
}

export function endWaiting(machine: Machine, workspace: string, subagent: string): void {
  removeRecord(join(waitingDir(machine, workspace), keyOf(subagent)));
}

function waitingIn(machine: Machine, workspace: string): string[] {
  const dir = waitingDir(machine, workspace);
  const files = (bestEffort(() => readdirSync(dir)) ?? []).map((name) => join(dir, name));
  const isRecent = (file: string) =>
    machine.now() - (bestEffort(() => statSync(file).mtimeMs) ?? 0) < PATIENCE_MS;
  return [...new Set(files.filter(isRecent).flatMap((file) => readRecord<Lineage>(file)?.root ?? []))];
}

function waitingDir(machine: Machine, workspace: string): string {
  return ownerDir(machine, "conversation", `subagents in ${workspace}`);
}
