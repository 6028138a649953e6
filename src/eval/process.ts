import type { ChildProcess, ChildProcessWithoutNullStreams } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Readable, Writable } from "node:stream";
import spawn from "cross-spawn";
import { bestEffort } from "../error.ts";
import type { Env } from "../machine.ts";
import type { Command } from "./suite.ts";

const KEPT_BYTES = 32 * 1024 * 1024;
const DRAIN_MS = 1000;
const WINDOWS = process.platform === "win32";

export interface Limits {
  readonly timeoutSeconds: number;
  readonly signal: AbortSignal;
}

export interface Launch extends Limits {
  readonly cwd: string;
  readonly env: Env;
  readonly stdin?: string;
  /** When, by `performance.now`, the timeout began to count. By default that is the start. */
  timedFrom?(): number;
}

export interface Exit {
  readonly stdout: string;
  readonly stderr: string;
  readonly seconds: number;
  /** Absent when it exited with 0. */
  readonly failure?: string;
  readonly timedOut: boolean;
  readonly started: boolean;
}

export interface Started {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly exit: Promise<Exit>;
}

/** Runs a command to its end, and ends whatever it left running. Throws only when `signal` aborts. */
export async function runProcess(command: Command, launch: Launch): Promise<Exit> {
  const { stdin, exit } = startProcess(command, launch);
  stdin.end(launch.stdin);
  return exit;
}

export function startProcess(command: Command, launch: Launch): Started {
  const { cwd, env, signal } = launch;
  signal.throwIfAborted();
  const [program, ...args] = typeof command === "string" ? [command] : command;
  // A process group of its own lets one signal reach all its descendants.
  const options = { cwd, env, shell: typeof command === "string", detached: !WINDOWS };
  const child = spawn(program, args, options) as ChildProcessWithoutNullStreams;
  // A command need not read its input.
  child.stdin.on("error", () => {});
  return { stdin: child.stdin, stdout: child.stdout, exit: exitOf(child, launch) };
}

async function exitOf(child: ChildProcess, { timeoutSeconds, signal, timedFrom }: Launch): Promise<Exit> {
  const began = performance.now();
  const [stdout, stderr] = [tailOf(child.stdout), tailOf(child.stderr)];

  let timedOut = false;
  const stop = () => killTree(child);
  let timer = setTimeout(function expire() {
    const left = (timedFrom?.() ?? -Infinity) + timeoutSeconds * 1000 - performance.now();
    timedOut = left <= 0;
    if (timedOut) stop();
    else timer = setTimeout(expire, left);
  }, timeoutSeconds * 1000);
  signal.addEventListener("abort", stop);
  child.once("exit", () => {
    clearTimeout(timer);
    stop();
    // A daemon that left the group could hold the pipes open for ever.
    setTimeout(() => [child.stdout, child.stderr].map((pipe) => pipe?.destroy()), DRAIN_MS).unref();
  });
  const failure = await new Promise<string | undefined>((resolve) => {
    child.once("error", ({ message }) => resolve(`Could not start: ${message}.`));
    child.once("close", (code, killedBy) => {
      if (timedOut) resolve(`Timed out after ${timeoutSeconds} s.`);
      else if (killedBy) resolve(`Killed by ${killedBy}.`);
      else resolve(code === 0 ? undefined : `Exited with ${code}.`);
    });
  });
  clearTimeout(timer);
  signal.removeEventListener("abort", stop);
  signal.throwIfAborted();
  const seconds = Math.max(1, Math.round(performance.now() - began)) / 1000;
  return { stdout: stdout(), stderr: stderr(), seconds, failure, timedOut, started: child.pid !== undefined };
}

function killTree({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  if (WINDOWS) spawn.sync("taskkill", ["/pid", `${pid}`, "/t", "/f"]);
  // The group may be gone already.
  else bestEffort(() => process.kill(-pid, "SIGKILL"));
}

/** Keeps the end of a stream, which is where hosts and test runners put their result. */
function tailOf(stream: Readable | null): () => string {
  const chunks: Buffer[] = [];
  let size = 0;
  stream?.on("data", (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    while (size > KEPT_BYTES) size -= chunks.shift()?.length ?? 0;
  });
  return () => Buffer.concat(chunks).toString();
}

/** The last lines that a process printed, as evidence. */
export function lastWords(output: string): string {
  const text = output.trim();
  return text.length > 600 ? `…${text.slice(-600)}` : text;
}

export function isRunning(pid: number): boolean {
  // A container may have nothing that reaps orphans, and a zombie still answers to a signal.
  if (bestEffort(() => readFileSync(`/proc/${pid}/stat`, "utf8"))?.includes(") Z ")) return false;
  return bestEffort(() => process.kill(pid, 0)) ?? false;
}
