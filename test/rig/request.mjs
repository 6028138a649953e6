// A recorded request, and questions to ask of a list of them.
import { SUBAGENT_TASK, SUMMARY_MARKER } from "./markers.mjs";

const ASKS_FOR_SUMMARY =
  /create a detailed summary of|detailed and structured summary|summary of the conversation|anchored summary|<state_snapshot>(\.| you just)|Keep each section concise|Only summarize information/i;

/** Keys whose values are protocol, or the arguments of the model's own calls, rather than text given to it. */
const NOT_TEXT = new Set(["type", "role", "cache_control", "input", "arguments", "args"]);

function stringsIn(value) {
  if (typeof value === "string") return [value];
  return Object.entries(value ?? {}).flatMap(([key, inner]) => (NOT_TEXT.has(key) ? [] : stringsIn(inner)));
}

const joined = (messages) => messages.map((message) => message.text).join("\n");

export class ModelRequest {
  constructor({ at, bytes, headers, body, wire }) {
    Object.assign(this, { at, bytes, body, failed: false });
    this.messages = wire
      .messages(body)
      .map((message) => ({ role: message.role, text: stringsIn(message).join("\n") }));
    this.kind = kindOf(this, headers);
  }

  /** All that the model is given to read, apart from tool definitions and its own calls' arguments. */
  get text() {
    return joined(this.messages);
  }

  /** The part of `text` that follows the model's last reply. */
  get latest() {
    return joined(this.messages.slice(this.messages.findLastIndex(isReply) + 1));
  }
}

const isReply = (message) => message.role === "assistant";
const isUser = (message) => message.role === "user";

function kindOf({ body, messages }, headers) {
  const codexTurn = headers["x-codex-turn-metadata"];
  if (codexTurn) {
    if (JSON.parse(codexTurn).request_kind === "compaction") return "compaction";
    return headers["x-openai-subagent"] ? "subagent" : "main";
  }
  if (ASKS_FOR_SUMMARY.test(messages.findLast(isUser)?.text)) return "compaction";
  if (!body.tools?.some((tool) => tool.input_schema || tool.function || tool.functionDeclarations))
    return "side";
  const opening = messages.slice(0, messages.findIndex(isReply) + 1 || undefined);
  return joined(opening.filter(isUser)).includes(SUBAGENT_TASK) ? "subagent" : "main";
}

const occurrences = (text, request) => request.text.split(text).length - 1;

/** Whether `next` carries on the context of `previous`, rather than following a clear or a compaction. */
function continues(previous, next) {
  const [before, after] = [previous, next].map((request) => request.messages.filter(isReply));
  return (
    (after.length > before.length || previous.failed) &&
    before.every((reply, index) => reply.text === after[index]?.text) &&
    occurrences(SUMMARY_MARKER, previous) === occurrences(SUMMARY_MARKER, next)
  );
}

/** Each request of an agent, with the one whose context it carries on, if any. */
function* withPrevious(requests) {
  const last = {};
  for (const request of requests) {
    if (request.kind !== "main" && request.kind !== "subagent") continue;
    const previous = last[request.kind];
    yield [request, previous && continues(previous, request) ? previous : undefined];
    last[request.kind] = request;
  }
}

/** How often `text` was put before an agent. History that is sent again does not count; a new context's does. */
export function timesAdded(text, requests) {
  let total = 0;
  for (const [request, previous] of withPrevious(requests)) {
    total += Math.max(0, occurrences(text, request) - (previous ? occurrences(text, previous) : 0));
  }
  return total;
}

/** Where a request changed what the one before it had sent, which voids a prompt cache. Empty when stable. */
export function prefixBreaks(requests) {
  const prefix = ({ body, messages }) => [
    { role: "tools", text: stringsIn(body.tools).join("\n") },
    ...messages,
  ];
  return [...withPrevious(requests)].flatMap(([request, previous]) => {
    if (!previous) return [];
    const [before, after] = [prefix(previous), prefix(request)];
    const index = before.findIndex((message, at) => message.text !== after[at]?.text);
    return index < 0
      ? []
      : [{ request: requests.indexOf(request), before: before[index], after: after[index] }];
  });
}
