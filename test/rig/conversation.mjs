// The one interface over every host. A driver supplies only what differs: see docs/testing.md.
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { startModel } from "./model.mjs";

const MCP_SERVER = {
  command: process.execPath,
  args: [fileURLToPath(new URL("mcp-server.mjs", import.meta.url))],
};

export async function openConversation(world, driver, options = {}) {
  const model = await startModel();
  world.onClose(model.close);
  const cwd = resolve(world.root, options.cwd ?? ".");
  const shown = [];
  const context = {
    approved: true,
    args: [],
    ...options,
    world,
    model,
    cwd,
    mcp: options.mcp ? MCP_SERVER : undefined,
    show: (...texts) => shown.push(...texts.filter(Boolean)),
    start: (command, args, env) => world.start(command, args, { cwd, env: { ...env, ...options.env } }),
  };
  const session = await driver.open(context);

  // Whatever happens between turns, such as a start-up hook's message, is reported with the next one.
  const reported = { requests: 0, shown: 0 };
  async function turn(act, steps, subagent) {
    model.script(steps, subagent);
    await act();
    if (model.faults.length > 0) throw model.faults.shift();
    const requests = model.requests.slice(reported.requests);
    const result = {
      requests,
      main: requests.filter(({ kind }) => kind === "main"),
      subagent: requests.filter(({ kind }) => kind === "subagent"),
      shown: shown.slice(reported.shown).join("\n"),
    };
    Object.assign(reported, { requests: model.requests.length, shown: shown.length });
    return result;
  }

  return {
    get id() {
      return session.id();
    },
    requests: model.requests,
    tools: driver.tools({ url: model.url, path: (file) => resolve(cwd, file) }),
    prompt: (text, steps, { subagent } = {}) => turn(() => session.prompt(text), steps, subagent),
    wait: session.wait && ((steps) => turn(session.wait, steps)),
    compact: session.compact && (() => turn(session.compact)),
    clear: session.clear && (() => turn(session.clear)),
    interrupt: session.interrupt,
    async close() {
      await session.close();
      model.close();
    },
  };
}
