import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { isBusy } from "./busy.mjs";

const GRACE_MS = 5000;
const POLL_MS = 100;

export function killGroup(leader) {
  try {
    process.kill(-leader, "SIGKILL");
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

/** A host's process, in a group of its own so that it and all it started can be ended, and nothing else. */
export class Child {
  stdout = "";
  stderr = "";
  #process;
  #lines;
  #killed = false;

  constructor(command, args, { cwd, env }) {
    // Some hosts take their folder from PWD.
    this.#process = spawn(command, args, { cwd, env: { ...env, PWD: cwd }, detached: true });
    this.exited = once(this.#process, "exit").then(([code]) => code);
    this.drained = once(this.#process.stdout, "close");
    this.#lines = createInterface({ input: this.#process.stdout }).on("line", (line) => {
      this.stdout += `${line}\n`;
    });
    this.#process.stderr.on("data", (data) => {
      this.stderr += data;
    });
    // Writing to a host that has died fails here, and `next` reports the death.
    this.#process.stdin.on("error", () => {});
  }

  /** Calls `listener` with each line of output that is a JSON object, and returns a function that stops that. */
  onMessage(listener) {
    return this.#onLine((line) => line.startsWith("{") && listener(JSON.parse(line)));
  }

  #onLine(listener) {
    this.#lines.on("line", listener);
    return () => this.#lines.off("line", listener);
  }

  /** The next JSON message that passes `test`. */
  next(test) {
    return this.#first((listener) => this.onMessage(listener), test);
  }

  nextLine(test) {
    return this.#first((listener) => this.#onLine(listener), test);
  }

  #first(subscribe, test) {
    return new Promise((resolve, reject) => {
      const stop = subscribe((value) => {
        if (!test(value)) return;
        stop();
        resolve(value);
      });
      this.finished().then((code) => reject(this.failure(`exited with ${code}`)), reject);
    });
  }

  failure(what) {
    return new Error(
      `${this.#process.spawnfile} ${what}\n${this.stderr.slice(-2000)}\n${this.stdout.slice(-2000)}`,
    );
  }

  send(message) {
    this.#process.stdin.write(`${JSON.stringify(message)}\n`);
  }

  endInput(text) {
    this.#process.stdin.end(text);
  }

  /** The exit code, once all output is read. A process that it left behind may hold the pipe open. */
  async finished() {
    const code = await this.exited;
    await Promise.race([this.drained, sleep(1000, undefined, { ref: false })]);
    return code;
  }

  /** Closes its input and lets it finish, so that it saves its session and runs its last hooks. */
  async close() {
    this.endInput();
    const hasExited = () => Promise.race([this.exited.then(() => true), sleep(POLL_MS)]);
    for (let slept = 0; slept < GRACE_MS && !(await hasExited()); )
      if (!isBusy(this.#process.pid)) slept += POLL_MS;
    await this.kill();
  }

  async kill() {
    if (this.#process.pid && !this.#killed) killGroup(this.#process.pid);
    this.#killed = true;
    await this.exited;
  }
}
