/** The resident entry: an MCP server on stdio, whose one tool the host's hooks call. */
import { Transform } from "node:stream";
import { setFlagsFromString } from "node:v8";
import { type JSONRPCRequest, Server } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { version } from "../../../package.json";
import { bestEffort } from "../../error.ts";
import { answer } from "../../hosts/answer.ts";
import { fields } from "../../hosts/payload.ts";
import { SILENCE } from "../../hosts/protocol.ts";
import type { Machine } from "../../machine.ts";
import { BoundedMessage, type Ends } from "./bounded.ts";
import { invocation } from "./invocation.ts";
import { doubting, salvage } from "./oversized.ts";

const NEWLINE = 10;

export async function serve(args: readonly string[], outer: Machine): Promise<void> {
  const { protocol, machine: surroundings } = await invocation(outer, args);
  // Left alone, V8 lets a small heap grow past 100 MB, and interprets code that runs only now and then.
  for (const flag of ["--optimize-for-size", "--always-sparkplug"]) setFlagsFromString(flag);
  const chores: (() => void)[] = [];
  const machine: Machine = { ...surroundings, later: (chore) => chores.push(chore) };
  const listeningSince = machine.now();
  const transport = new StdioServerTransport(process.stdin.pipe(boundedLines()));

  async function callTool({ id, params }: JSONRPCRequest): Promise<void> {
    const payload = { ...fields(params?.arguments), _meta: params?._meta };
    const reader = params?.isSalvaged ? doubting(protocol) : protocol;
    const { text } = await answer(reader, machine, payload, listeningSince).catch(() => SILENCE);
    // Sending fails only once the host has gone.
    await transport
      .send({ jsonrpc: "2.0", id, result: { content: [{ type: "text", text }] } })
      .catch(() => {});
    chores.splice(0).forEach(bestEffort);
  }

  const server = new Server({ name: "plankeep", version }, { capabilities: { tools: {} } });
  // Hooks can call a tool that is not listed, and the model cannot.
  server.setRequestHandler("tools/list", () => ({ tools: [] }));
  await server.connect(transport);

  // Calls go round the server's dispatch, which costs as much as our own work. They run one at a time, in order.
  const dispatch = transport.onmessage;
  let queue = Promise.resolve();
  transport.onmessage = (message) => {
    const isCall = "id" in message && "method" in message && message.method === "tools/call";
    if (isCall) queue = queue.then(() => callTool(message));
    else dispatch?.(message);
  };
}

/** Passes on whole lines, and for one past the limit what can be salvaged. The transport itself would close. */
function boundedLines(): Transform {
  let line = new BoundedMessage();
  return new Transform({
    transform(chunk: Buffer, _, done) {
      for (let start = 0, end = 0; start < chunk.length; start = end) {
        end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
        line.add(chunk.subarray(start, end));
        if (chunk[end - 1] !== NEWLINE) break;
        const whole = line.read();
        this.push(Buffer.isBuffer(whole) ? whole : salvagedLine(whole));
        line = new BoundedMessage();
      }
      done();
    },
  });
}

function salvagedLine(ends: Ends): string {
  const { jsonrpc, id, method, params } = salvage(ends, ["params", "arguments"]);
  return `${JSON.stringify({ jsonrpc, id, method, params: { ...fields(params), isSalvaged: true } })}\n`;
}
