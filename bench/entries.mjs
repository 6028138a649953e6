// plankeep's hook entries, started as `plankeep install` tells hosts to start them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { plankeep } from "./processes.mjs";

export function installEntries(place) {
  plankeep(place, ["install", "claude-code", "opencode"]);
  const config = (name) => JSON.parse(place.read(join(place.home, ".claude/skills/plankeep", name)));
  const { hooks } = config("hooks/hooks.json");
  return {
    hookScript: join(place.home, ".local/share/plankeep/dist/hook.cjs"),
    server: config(".mcp.json").mcpServers.hooks,
    tool: hooks.PreToolUse[0].hooks[0].tool,
    plugin: join(place.home, ".config/opencode/plugins/plankeep.js"),
  };
}

/** Makes payloads in the shape that Claude Code and CodeBuddy share, for one conversation. */
export function eventsOf(place, conversation) {
  const transcript = join(place.base, `${conversation}.jsonl`);
  place.write({ [transcript]: "" });
  const common = { session_id: conversation, transcript_path: transcript, cwd: place.root };
  const event = (hook_event_name, own) => ({ ...common, hook_event_name, ...own });
  let calls = 0;
  const tool = (name, tool_name, tool_input, more) =>
    event(name, { tool_name, tool_input, tool_use_id: `call_${++calls}`, ...more });
  const file = () => ({ file_path: join(place.root, `src/export/part-${calls}.ts`) });
  return {
    transcript,
    start: (source = "startup") => event("SessionStart", { source }),
    prompt: (prompt = "Carry on.") => event("UserPromptSubmit", { prompt }),
    beforeRead: () => tool("PreToolUse", "Read", file()),
    beforeShell: () => tool("PreToolUse", "Bash", { command: `npm test -- part-${calls} 2>&1 | tail -n 20` }),
    afterRead: (tool_response) => tool("PostToolUse", "Read", file(), { tool_response }),
  };
}

/** Starts the resident server. `ask` resolves to a request's round trip in ms, and the reply. */
export async function startResident(place, { server, tool }) {
  const child = spawn(server.command, server.args, { cwd: place.root, env: place.env });
  const exited = once(child, "exit");
  place.onClose(() => {
    child.kill();
    return exited;
  });
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

  let id = 0;
  async function ask(method, params) {
    const start = performance.now();
    send({ id: ++id, method, params });
    const { value: output } = await replies.next();
    const time = performance.now() - start;
    const { result } = JSON.parse(output ?? "{}");
    if (!result || result.isError) throw new Error(`The resident server answered ${method} with ${output}`);
    return { time, output };
  }

  const clientInfo = { name: "bench", version: "1" };
  const { time } = await ask("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  send({ method: "notifications/initialized" });
  return {
    startTime: time,
    ping: () => ask("ping"),
    hook: (event) => ask("tools/call", { name: tool, arguments: event }),
    megabytes: () => Number(/VmRSS:\s*(\d+)/.exec(place.read(`/proc/${child.pid}/status`))[1]) * 1024e-6,
  };
}
