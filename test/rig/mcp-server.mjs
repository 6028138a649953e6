// A stdio MCP server with one tool, which stands for any source of outside content.
import { createInterface } from "node:readline";
import { MCP_MARKER } from "./markers.mjs";

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "rig", version: "1.0.0" },
  }),
  ping: () => ({}),
  "tools/list": () => ({
    tools: [
      { name: "lookup", description: "Returns a marker.", inputSchema: { type: "object", properties: {} } },
    ],
  }),
  "tools/call": () => ({ content: [{ type: "text", text: MCP_MARKER }] }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const outcome = methods[method]
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: `No method ${method}` } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }));
}
