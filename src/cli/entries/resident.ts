/** The resident entry: an MCP server on stdio, whose one tool the host's hooks call. */
import { setFlagsFromString } from "node:v8";
import { ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { version } from "../../../package.json";
import { answer } from "../../hosts/answer.ts";
import { fields } from "../../hosts/payload.ts";
import type { Protocol } from "../../hosts/protocol.ts";
import type { Machine } from "../../machine.ts";

export function serve(protocol: Protocol, machine: Machine): void {
  // Left alone, V8 lets a small heap grow past 100 MB, and interprets code that runs only now and then.
  for (const flag of ["--optimize-for-size", "--always-sparkplug"]) setFlagsFromString(flag);
  const listeningSince = machine.now();
  // One event at a time, in the order sent, so that parallel calls are all counted.
  let queue: Promise<unknown> = Promise.resolve();

  const server = new Server({ name: "plankeep", version }, { capabilities: { tools: {} } });
  // Hooks can call a tool that is not listed, and the model cannot.
  server.setRequestHandler("tools/list", () => ({ tools: [] }));
  // A handler of its own would have each request and reply checked against a schema, which costs as much as our work.
  server.fallbackRequestHandler = async ({ method, params }) => {
    if (method !== "tools/call")
      throw new ProtocolError(ProtocolErrorCode.MethodNotFound, "Method not found");
    const payload = { ...fields(params?.arguments), _meta: params?._meta };
    const output = queue.then(() => answer(protocol, machine, payload, listeningSince));
    queue = output.catch(() => undefined);
    return { content: [{ type: "text", text: (await output).text }] };
  };
  server.connect(new StdioServerTransport());
}
