import { createInterface } from "node:readline";
import spawn from "cross-spawn";
import type { Machine } from "../../machine.ts";
import { fields, type Payload } from "../payload.ts";

const TIMEOUT_MS = 30_000;

/** The hooks that Codex loads in this folder, and its complaints. `undefined` if there is no Codex to ask. */
export async function listHooks({ env, cwd }: Machine): Promise<Payload | undefined> {
  const child = spawn("codex", ["app-server"], {
    env,
    cwd,
    signal: AbortSignal.timeout(TIMEOUT_MS),
    stdio: ["pipe", "pipe", "ignore"],
  });
  const { stdin, stdout } = child;
  if (!stdin || !stdout) return undefined;
  // A Codex that cannot start ends the loop below with no answer.
  for (const emitter of [child, stdin]) emitter.on("error", () => {});
  const send = (message: object) => stdin.write(`${JSON.stringify(message)}\n`);
  const clientInfo = { name: "plankeep", version: "1" };
  send({ id: 1, method: "initialize", params: { clientInfo, capabilities: { experimentalApi: true } } });
  for await (const line of createInterface({ input: stdout })) {
    const { id, result } = fields(line);
    if (id === 1) {
      send({ method: "initialized" });
      send({ id: 2, method: "hooks/list", params: { cwds: [cwd] } });
    } else if (id === 2) {
      // Left to end by itself, it takes seconds.
      stdin.end();
      child.kill();
      return result ? fields(fields(fields(result).data)[0]) : undefined;
    }
  }
  return undefined;
}
