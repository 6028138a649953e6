/** What Copilot CLI's payloads leave out about a session (1.0.102). */
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { bestEffort } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import type { Occurrence } from "../../session/event.ts";
import { extentOf } from "../../session/transcript.ts";
import { claimRecord, conversationFile, readRecord } from "../../state/records.ts";
import { rowsWith } from "../log.ts";
import { fields, type Payload, text } from "../payload.ts";
import { waitFor } from "../wait.ts";
import { doubtfulPromptOf, promptOf } from "../words.ts";

const TAIL_BYTES = 256 * 1024;
/** The log is written about a tenth of a second late. */
const LOG_PATIENCE_MS = 1000;
const PLAN_PREAMBLE = /^\[\[PLAN\]\] [\s\S]*?\nMy request: /;

interface Log {
  readonly rows: readonly Payload[];
  readonly isWhole: boolean;
}

export function userDir({ env, home }: Machine): string {
  return env.COPILOT_HOME || join(home, ".copilot");
}

/** What a prompt is, and the start that lies just behind it. `sessionStart` is of no use, since the prompt does not wait for it. */
export function promptIn(machine: Machine, { sessionId, prompt, timestamp }: Payload): Occurrence[] {
  const dir = join(userDir(machine), "session-state", String(sessionId));
  const isThisHook = ({ data }: Payload) => fields(fields(data).input).timestamp === timestamp;
  const caughtUp = () => [tailOf(dir)].find(({ rows }) => rows.some(isThisHook));
  const current = timestamp && existsSync(dir) ? waitFor(caughtUp, LOG_PATIENCE_MS) : undefined;
  const log = current ?? tailOf(dir);
  // A stop hook's reason comes back as an unmarked prompt.
  const last = log.rows.findLast(
    ({ type, data }) => type === "user.message" || fields(data).hookType === "agentStop",
  );
  const reason = text(fields(fields(last?.data).output).reason)?.trim();
  if (reason && text(prompt)?.includes(reason)) return [{ kind: "working" }];
  const typed = text(prompt)?.replace(PLAN_PREAMBLE, "");
  return [...startBefore(machine, dir, log), current ? promptOf(typed) : doubtfulPromptOf(typed)];
}

function tailOf(dir: string): Log {
  const path = join(dir, "events.jsonl");
  const from = Math.max(0, (extentOf({ path })?.size ?? 0) - TAIL_BYTES);
  return { rows: rowsWith('{"type":"', path, from, TAIL_BYTES).rows, isWhole: from === 0 };
}

function startBefore(machine: Machine, dir: string, { rows, isWhole }: Log): Occurrence[] {
  const last = rows.findLast(({ type }) => type === "session.resume" || type === "user.message")?.type;
  if (last === "session.resume") return [{ kind: "start", source: "resume" }];
  // A new session may have no log yet, but it has its folder.
  const files = bestEffort(() => readdirSync(dir));
  if (last || !isWhole || !files) return [];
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
