/** The resident entry: an MCP server on stdio, whose one tool the host's hooks call. */
import { setFlagsFromString } from "node:v8";
import { type JSONRPCRequest, Server } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { version } from "../../../package.json";
import { bestEffort } from "../../error.ts";
import { answer } from "../../hosts/answer.ts";
import { fields } from "../../hosts/payload.ts";
import { type Protocol, SILENCE } from "../../hosts/protocol.ts";
import type { Machine } from "../../machine.ts";

export async function serve(protocol: Protocol, surroundings: Machine): Promise<void> {
  // Left alone, V8 lets a small heap grow past 100 MB, and interprets code that runs only now and then.
  for (const flag of ["--optimize-for-size", "--always-sparkplug"]) setFlagsFromString(flag);
  const chores: (() => void)[] = [];
  const machine: Machine = { ...surroundings, later: (chore) => chores.push(chore) };
  const listeningSince = machine.now();
  const transport = new StdioServerTransport();

  async function callTool({ id, params }: JSONRPCRequest): Promise<void> {
    const payload = { ...fields(params?.arguments), _meta: params?._meta };
    const { text } = await answer(protocol, machine, payload, listeningSince).catch(() => SILENCE);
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
