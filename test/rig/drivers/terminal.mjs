// A host's interactive interface, typed into and read through a tmux server of its own.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isBusy } from "../busy.mjs";
import { killGroup } from "../child.mjs";

const POLL_MS = 100;
const KEY_MS = 400;
const STILL_MS = 1500;
const PATIENCE_MS = 90_000;

/**
 * Starts `command`, and resolves once the screen matches `ready`. A turn also ends at a `dialog`. A `question` gets
 * the person's next answer, and a `proposal` is accepted if they accept plans.
 */
export async function terminalSession(
  { world, model, cwd, person, start, show },
  { command, env, ready, dialog, question, proposal },
) {
  const socket = join(world.base, randomUUID().slice(0, 8));
  const tmux = (...args) =>
    execFileSync("tmux", ["-S", socket, ...args], { env: world.env, encoding: "utf8" });
  const server = start("tmux", ["-S", socket, "-f", "/dev/null", "-D"], env);
  while (!existsSync(socket)) await sleep(POLL_MS);
  const size = ["-x", "250", "-y", "300"];
  const pane = Number(tmux("new-session", "-d", ...size, "-c", cwd, "-P", "-F", "#{pane_pid}", ...command));
  // tmux gives the host a process group of its own.
  server.exited.then(() => killGroup(pane));
  const screen = () => tmux("capture-pane", "-p", "-J");

  /** Waits until `done` holds and the host has slept for a while. No host marks the end of a turn otherwise. */
  async function settle(done, stillMs = STILL_MS) {
    const deadline = Date.now() + PATIENCE_MS;
    let [last, stillFor] = [screen(), 0];
    while (!done(last) || stillFor < stillMs) {
      if (Date.now() > deadline) throw server.failure(`never settled on:\n${last.trim()}`);
      await sleep(POLL_MS);
      const now = screen();
      if (now !== last) [last, stillFor] = [now, 0];
      else if (!isBusy(pane)) stillFor += POLL_MS;
    }
    return last.split("\n");
  }

  let seen = [];
  function showNew(lines) {
    for (const line of lines) {
      if (seen.includes(line)) seen.splice(seen.indexOf(line), 1);
      else show(line.trim());
    }
    seen = lines;
  }
  showNew(await settle((text) => ready.test(text)));

  /** An answer that is on the screen is the first of two options. Any other goes in a third, which takes free text. */
  function keysFor(now) {
    if (person?.acceptsPlans && proposal?.test(now)) return ["Enter"];
    if (!person?.answers?.length || !question?.test(now)) return undefined;
    return now.includes(person.answers[0]) ? ["Enter"] : ["Down", "Down", person.answers[0], "Enter"];
  }

  async function finishTurn() {
    const isOver = (now) => model.isPlayedOut() || isInterrupted || dialog?.test(now);
    for (;;) {
      // A dialog may show a clock, and so never be still.
      const keys = keysFor((await settle((now) => isOver(now) || keysFor(now), 0)).join("\n"));
      if (!keys) return showNew(await settle(isOver));
      const asked = model.requests.length;
      person.answers?.shift();
      for (const key of keys) await sleep(KEY_MS).then(() => tmux("send-keys", "--", key));
      await settle(() => model.requests.length > asked, 300);
    }
  }

  let isInterrupted = false;
  return {
    id: () => undefined,
    async prompt(text) {
      isInterrupted = false;
      const [before, asked] = [screen(), model.requests.length];
      tmux("send-keys", "-l", "--", text);
      // An Enter that follows too closely is taken for part of a paste.
      await settle((now) => now !== before, 300);
      tmux("send-keys", "Enter");
      // A busy host can sit still for a while before it has sent anything. Only a command may never send.
      if (!text.startsWith("/"))
        await settle(() => model.requests.slice(asked).some(({ kind }) => kind === "main"), 0);
      await finishTurn();
    },
    interrupt() {
      isInterrupted = true;
      tmux("send-keys", "C-c");
    },
    close: () => server.kill(),
  };
}
