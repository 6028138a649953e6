/** What Copilot CLI's payloads leave out about a session (1.0.102). */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import type { Occurrence } from "../../session/event.ts";
import { extentOf } from "../../session/transcript.ts";
import { claimRecord, conversationFile, readRecord } from "../../state/records.ts";
import { rowsWith } from "../log.ts";

const TAIL_BYTES = 256 * 1024;

export function userDir({ env, home }: Machine): string {
  return env.COPILOT_HOME || join(home, ".copilot");
}

/** The start that lies just behind a prompt, if any. `sessionStart` is of no use, since the prompt does not wait for it. */
export function startBefore(machine: Machine, id: string): Occurrence[] {
  const dir = join(userDir(machine), "session-state", id);
  const path = join(dir, "events.jsonl");
  const from = Math.max(0, (extentOf({ path })?.size ?? 0) - TAIL_BYTES);
  const types = rowsWith('{"type":"', path, from, TAIL_BYTES).rows.map(({ type }) => type);
  const last = types.findLast((type) => type === "session.resume" || type === "user.message");
  if (last === "session.resume") return [{ kind: "start", source: "resume" }];
  // A new session may have no log yet, but it has its folder.
  const files = bestEffort(() => readdirSync(dir));
  if (last || from > 0 || !files) return [];
  // After /clear the same process holds the new session, and its lock file bears the process's id.
  const lock = files.find((name) => name.endsWith(".lock"));
  const isFirst = !lock || claimRecord(conversationFile(machine, `copilot ${lock}`, "process"), {});
  return [{ kind: "start", source: isFirst ? "fresh" : "clear" }];
}

/** A subagent has a session of its own, and names only its parent, which may be a subagent too. */
export function rootOf(machine: Machine, own: string, parent: string | undefined): string {
  if (!parent) return own;
  const fileOf = (id: string) => conversationFile(machine, id, "lineage");
  const root = bestEffort(() => readRecord<{ root: string }>(fileOf(parent))?.root) ?? parent;
  bestEffort(() => claimRecord(fileOf(own), { root }));
  return root;
}
