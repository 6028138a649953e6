/** One process is one conversation, but a thread outlives it. So a thread hands its plan to whichever process opens it. */
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { passOnPlans } from "../../actions/binding.ts";
import { bestEffort } from "../../error.ts";
import type { Machine } from "../../machine.ts";
import { extentOf, piecesOf } from "../../session/transcript.ts";
import { conversationFile, filesIn, readRecord, writeRecord } from "../../state/records.ts";
import { appDataDir } from "./search.ts";

/** Whatever its help says, the host opens the project's latest thread, even with `--prompt` (0.32.1). */
export function hasThreads(machine: Machine, cwd: string): boolean {
  if (threadIn(latestFile(machine, cwd))) return true;
  // One that no hook has met is in the host's database, under the project's path.
  const database = machine.env.MASTRA_DB_PATH || join(appDataDir(machine), "mastra.db");
  const sign = Buffer.from(JSON.stringify(cwd).slice(1, -1)).toString("latin1");
  for (const path of [database, `${database}-wal`]) {
    const size = extentOf({ path })?.size;
    for (const piece of size ? piecesOf(path, 0, size) : []) if (piece.includes(sign)) return true;
  }
  return false;
}

/** The plugin is loaded before any thread is open. */
export function expectThread(
  machine: Machine,
  conversation: string,
  cwd: string,
  args: readonly string[],
): void {
  const named = /^(?:-[a-z]*t|--thread)[=\n](.+)/m.exec(args.join("\n"))?.[1];
  enter(machine, conversation, cwd, named ?? threadIn(latestFile(machine, cwd)));
}

/** `thread` is absent where a hook gets no id that it can rely on. */
export function followThread(machine: Machine, conversation: string, cwd: string, thread?: string): void {
  enter(machine, conversation, cwd, thread ?? lockedThread(machine));
}

function enter(machine: Machine, conversation: string, cwd: string, thread: string | undefined): void {
  const left = thread && threadIn(currentFile(machine, conversation));
  if (!thread || thread === left) return;
  if (left) {
    // The conversation may now move to another plan, so the thread keeps a copy under its own name.
    passOnPlans(machine, conversation, left);
    writeRecord(holderFile(machine, left), { holder: left });
  }
  const { holder } = readRecord<{ holder: string }>(holderFile(machine, thread)) ?? {};
  if (holder) passOnPlans(machine, holder, conversation);
  writeRecord(holderFile(machine, thread), { holder: conversation });
  for (const file of [currentFile(machine, conversation), latestFile(machine, cwd)])
    writeRecord(file, { thread });
}

/** The host locks the thread that it has open, in a file that holds its process id (0.32.1). */
function lockedThread(machine: Machine): string | undefined {
  const pid = machine.env.PLANKEEP_HOST_PID;
  const isOurs = (file: string) => pid && bestEffort(() => readFileSync(file, "utf8"))?.trim() === pid;
  const lock = filesIn(join(appDataDir(machine), "locks")).find(isOurs);
  return lock && basename(lock, ".lock");
}

function threadIn(file: string): string | undefined {
  return readRecord<{ thread: string }>(file)?.thread;
}

function currentFile(machine: Machine, conversation: string): string {
  return conversationFile(machine, conversation, "current-thread");
}

function latestFile(machine: Machine, cwd: string): string {
  return currentFile(machine, `threads in ${cwd}`);
}

/** Names the conversation whose record has the thread's plan. */
function holderFile(machine: Machine, thread: string): string {
  return conversationFile(machine, thread, "holder");
}
