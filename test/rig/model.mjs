// The scripted model: an HTTP server on loopback that records each request and answers with the next step.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { SUMMARY_MARKER, WEB_MARKER } from "./markers.mjs";
import { ModelRequest } from "./request.mjs";
import { wireAt } from "./wire.mjs";

const JSON_TYPE = "application/json";

/** What the model server answers besides the model: the page to fetch, and the providers' other endpoints. */
function fixedAnswer(path) {
  if (path === "/page") return [200, "text/html", `<h1>A page</h1><p>${WEB_MARKER}</p>`];
  if (path.endsWith("/search"))
    return [200, JSON_TYPE, JSON.stringify({ encrypted_output: "", output: WEB_MARKER })];
  if (path.endsWith("/count_tokens")) return [200, JSON_TYPE, JSON.stringify({ input_tokens: 100 })];
  return [404, JSON_TYPE, "{}"];
}

const uniqueId = (prefix) => `${prefix}_${randomUUID().replaceAll("-", "")}`;

/** One step that makes all the given steps' calls in parallel. */
export const together = (...steps) => ({ calls: steps.flatMap((step) => step.calls) });

/** A step that makes one call. `more` is for what only some wire formats have. */
export const call = (name, input, more) => ({ calls: [{ name, input, ...more }] });

/** A question with options to pick from, in the shape that most hosts share. */
export const questionOf = (question, labels) => ({
  question,
  header: "Choice",
  options: labels.map((label) => ({ label, description: "An option" })),
});

export async function startModel() {
  const requests = [];
  const faults = [];
  let awaitsResults = false;
  let scripts = { main: [], subagent: [] };

  async function nextStep(request) {
    if (request.kind === "compaction")
      return { text: `<summary>${SUMMARY_MARKER} ${uniqueId("no")}</summary>` };
    // Some hosts have a side request digest what a web tool found.
    if (request.kind === "side")
      return { text: /web search|WEBMARKER/i.test(request.text) ? WEB_MARKER : "An aside." };
    const script = scripts[request.kind];
    while (script.length > 0) {
      // Some hosts try again after an error, so it lasts for the rest of the turn.
      const step = script[0].error ? script[0] : script.shift();
      if (typeof step === "function") script.unshift(...[(await step(request)) ?? []].flat(Infinity));
      else return typeof step === "string" ? { text: step } : step;
    }
    return {};
  }

  async function answer(incoming) {
    const raw = await buffer(incoming);
    const at = performance.now();
    const [path, query] = incoming.url.split("?");
    const wire = wireAt(path);
    if (!wire || incoming.method !== "POST") return fixedAnswer(path);

    const body = JSON.parse(raw);
    const request = new ModelRequest({ at, bytes: raw.length, headers: incoming.headers, body, wire });
    requests.push(request);
    const {
      calls = [],
      text = calls.length > 0 ? "" : "Done.",
      tokens = 100,
      error,
    } = await nextStep(request);
    if (request.kind === "main") awaitsResults = calls.length > 0;
    if (error) {
      request.failed = true;
      const failure = { type: "invalid_request_error", message: "The scripted model failed." };
      return [error, JSON_TYPE, JSON.stringify({ type: "error", error: failure })];
    }
    const reply = {
      id: uniqueId("msg"),
      text,
      tokens,
      calls: calls.map((c) => ({ id: uniqueId("call"), ...c })),
    };
    const { whole, stream } = wire.encode(reply, body.model);
    return body.stream || query === "alt=sse"
      ? [200, "text/event-stream", stream.join("")]
      : [200, JSON_TYPE, JSON.stringify(whole)];
  }

  const server = createServer(async (incoming, response) => {
    const [status, type, content] = await answer(incoming).catch((fault) => {
      if (incoming.complete) faults.push(fault);
      // Hosts do not retry a 400, so the turn ends and reports the fault.
      return [400, JSON_TYPE, "{}"];
    });
    response.writeHead(status, { "content-type": type }).end(content);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();

  return {
    port,
    url: `http://127.0.0.1:${port}`,
    requests,
    /** What step functions threw. */
    faults,
    /** Whether the agent has been given its last step and has reported back on it. */
    isPlayedOut: () => !awaitsResults && scripts.main.every((step) => step.error),
    script(main = [], subagent = []) {
      scripts = { main: main.flat(Infinity), subagent: subagent.flat(Infinity) };
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
