// Scripted agents for `eval --runner relay`. Like real ones they have only the desk's command, and what it shows them.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

/**
 * Runs the CLI in a world, with a fresh agent for each context. `agent()` makes one: a function from each request,
 * as shown, to the reply. Resolves to the exit code, the progress, and all that each agent was shown.
 */
export async function relayed(place, program, args, agent) {
  const desk = join(place.base, "desk");
  const child = spawn(process.execPath, [program, ...args, "--runner", "relay", "--desk", desk], {
    cwd: place.root,
    env: place.env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  place.onClose(() => child.kill());
  const closed = once(child, "close");
  const client = (words, input) =>
    new Promise((resolve, reject) => {
      const done = (error, stdout) => (error ? reject(new Error(stdout)) : resolve(stdout));
      execFile(process.execPath, [join(desk, "relay.cjs"), ...words], done).stdin.end(input);
    });

  async function sit(answer) {
    const requests = [];
    let shown = await client(["join", "scripted"]);
    const [, seat] = / reply (\w+) /.exec(shown);
    while (!shown.includes("[relay] You are done")) {
      if (shown.trimEnd().endsWith("Your reply?")) {
        requests.push(shown);
        shown = await client(["reply", seat], await answer(shown));
      } else {
        shown += await client(["read", seat]);
      }
    }
    return requests;
  }

  const agents = [];
  let progress = "";
  for await (const line of createInterface({ input: child.stderr })) {
    progress += `${line}\n`;
    if (!line.endsWith("waiting for a fresh agent.")) continue;
    agents.push(sit(agent()));
    agents.at(-1).catch(() => child.kill());
  }
  const [status] = await closed;
  return { status, progress, contexts: await Promise.all(agents) };
}
