/** Runs inside Mastra Code, whose hooks cannot reach the model. A plugin's instructions can. */
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { bestEffort } from "../../error.ts";
import { pathWithLauncher, programPath, thisMachine } from "../../machine.ts";
import { handleEvent } from "../../session/handle.ts";
import { noteRefreshed } from "./refresh.ts";
import { providerMaySearch } from "./search.ts";
import { expectThread, hasThreads } from "./threads.ts";

const CONTINUES_A_THREAD = /^(-[a-z]*[ct]|--(continue|thread|clone-thread)\b)/;

/** One process is one conversation. This module outlives reloads of the small file that imports it. */
let conversation: string | undefined;

export default {
  id: "plankeep",

  async instructions({ cwd, pluginDir }: { cwd: string; pluginDir: string }): Promise<string> {
    const machine = thisMachine();
    const args = process.argv.slice(2);
    const hasPast = () =>
      args.some((arg) => CONTINUES_A_THREAD.test(arg)) ||
      bestEffort(() => hasThreads(machine, cwd)) !== false;
    // Nothing signals compaction, so the instructions hold all that a cleared context would be told.
    const source = conversation ? "clear" : hasPast() ? "unknown" : "fresh";
    conversation ??= begin(cwd, pluginDir, args);
    const { context = "" } = await handleEvent(machine, {
      kind: "start",
      source,
      conversation,
      cwd,
      doubt: providerMaySearch(machine, args) ? { kind: "hidden-search" } : undefined,
      reaches: { model: true, user: false },
    });
    noteRefreshed(machine, conversation);
    return context;
  },
};

/** Hooks and the agent's shell inherit this process's environment. */
function begin(cwd: string, pluginDir: string, args: readonly string[]): string {
  const machine = thisMachine();
  const id = randomUUID();
  Object.assign(process.env, {
    // What named the conversation of an agent that started this host is about to be replaced.
    ...(machine.env.PLANKEEP_CONVERSATION && { PLANKEEP_NESTED: "1" }),
    PLANKEEP_CONVERSATION: id,
    PLANKEEP_HOST_PID: String(process.pid),
    PLANKEEP_PLUGIN: join(pluginDir, "index.ts"),
    PATH: pathWithLauncher(machine),
  });
  bestEffort(() => expectThread(machine, id, cwd, args));
  // A headless run fires no hook as it ends, and only synchronous work is possible on exit.
  process.once("exit", () => {
    const input = JSON.stringify({ hook_event_name: "SessionEnd", cwd });
    spawnSync(process.execPath, [programPath(machine, "hook.cjs"), "mastra-code"], { input, timeout: 5000 });
  });
  return id;
}
