/** The resident entry: an MCP server on stdio, whose one tool the host's hooks call. */
import { setFlagsFromString } from "node:v8";
import {
  type JSONRPCMessage,
  type JSONRPCRequest,
  Server,
  type Transport,
} from "@modelcontextprotocol/server";
import { version } from "../../../package.json";
import { answer } from "../../hosts/answer.ts";
import { fields, type Payload } from "../../hosts/payload.ts";
import { SILENCE } from "../../hosts/protocol.ts";
import type { Machine } from "../../machine.ts";
import { BoundedMessage, type Ends } from "./bounded.ts";
import { invocation } from "./invocation.ts";
import { doubting, salvage } from "./oversized.ts";

const NEWLINE = 10;

export async function serve(args: readonly string[], outer: Machine): Promise<void> {
  const { protocol, machine: surroundings } = await invocation(outer, args);
  await protocol.onServing?.(surroundings);
  // Left alone, V8 lets a small heap grow past 100 MB, and interprets code that runs only now and then.
  for (const flag of ["--optimize-for-size", "--always-sparkplug"]) setFlagsFromString(flag);
  const chores: (() => unknown)[] = [];
  // A copy of the environment is quicker to read than the real one.
  const machine: Machine = {
    ...surroundings,
    env: { ...surroundings.env },
    later: (chore) => chores.push(chore),
  };
  const listeningSince = machine.now();

  async function callTool({ id, params }: JSONRPCRequest): Promise<void> {
    const payload = { ...fields(params?.arguments), _meta: params?._meta };
    const reader = params?.isSalvaged ? doubting(protocol) : protocol;
    const { text } = await answer(reader, machine, payload, listeningSince).catch(() => SILENCE);
    send({ jsonrpc: "2.0", id, result: { content: [{ type: "text", text }] } });
    // A chore may add another. One that fails leaves the next hook more careful.
    while (chores.length > 0)
      await Promise.resolve()
        .then(chores.shift())
        .catch(() => {});
  }

  const server = new Server({ name: "plankeep", version }, { capabilities: { tools: {} } });
  // Hooks can call a tool that is not listed, and the model cannot.
  server.setRequestHandler("tools/list", () => ({ tools: [] }));
  const transport: Transport = {
    start: async () => {},
    close: async () => {},
    send: async (message) => send(message),
  };
  await server.connect(transport);

  // Calls go round the server's checks and dispatch, which cost as much as our own work. They run one at a time, in order.
  let queue = Promise.resolve();
  onMessages((message) => {
    const isCall = "id" in message && "method" in message && message.method === "tools/call";
    if (isCall) queue = queue.then(() => callTool(message));
    else transport.onmessage?.(message);
  });
  // Writing fails only once the host has gone.
  process.stdout.on("error", () => process.exit());
}

function send(message: JSONRPCMessage): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

/** One message a line. Of a line past the limit, what can be salvaged. */
function onMessages(receive: (message: JSONRPCMessage) => void): void {
  let line = new BoundedMessage();
  process.stdin.on("data", (chunk: Buffer) => {
    for (let start = 0, end = 0; start < chunk.length; start = end) {
      end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
      const isLineEnd = chunk[end - 1] === NEWLINE;
      if (isLineEnd && line.isEmpty) {
        receive(fields(chunk.toString("utf8", start, end)) as JSONRPCMessage);
        continue;
      }
      line.add(chunk.subarray(start, end));
      if (!isLineEnd) break;
      const whole = line.read();
      line = new BoundedMessage();
      receive((Buffer.isBuffer(whole) ? fields(String(whole)) : salvaged(whole)) as JSONRPCMessage);
    }
  });
}

function salvaged(ends: Ends): Payload {
  const { jsonrpc, id, method, params } = salvage(ends, ["params", "arguments"]);
  return { jsonrpc, id, method, params: { ...fields(params), isSalvaged: true } };
}
