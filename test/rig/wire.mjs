// The four wire formats. Each lists a request's messages and encodes a reply, `{ id, text, calls, tokens }`,
// as a whole body and as a stream of events. A call is `{ id, name, input }`.
const OUTPUT_TOKENS = 10;

const anthropic = {
  messages: (body) => [{ role: "system", content: body.system }, ...body.messages],
  encode({ id, text, calls, tokens }, model) {
    const content = [
      ...(text ? [{ type: "text", text }] : []),
      ...calls.map((call) => ({ type: "tool_use", ...call })),
    ];
    const stop_reason = calls.length > 0 ? "tool_use" : "end_turn";
    const usage = { input_tokens: tokens, output_tokens: OUTPUT_TOKENS };
    const whole = { id, type: "message", role: "assistant", model, content, stop_reason, usage };
    const events = [
      { type: "message_start", message: { ...whole, content: [], stop_reason: null } },
      ...content.flatMap(anthropicBlockEvents),
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    ];
    return { whole, stream: events.map(namedEvent) };
  },
};

function anthropicBlockEvents(block, index) {
  const [empty, delta] =
    block.type === "text"
      ? [{ text: "" }, { type: "text_delta", text: block.text }]
      : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
  return [
    { type: "content_block_start", index, content_block: { ...block, ...empty } },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
}

const responses = {
  messages: (body) => [
    { role: "system", content: body.instructions },
    ...body.input.map((item) => ({ role: item.type?.endsWith("_call") ? "assistant" : "tool", ...item })),
  ],
  encode({ id, text, calls, tokens }) {
    const said = { id, type: "message", role: "assistant", content: [{ type: "output_text", text }] };
    const output = [...(text ? [said] : []), ...calls.map(responsesItem)];
    const usage = {
      input_tokens: tokens,
      output_tokens: OUTPUT_TOKENS,
      total_tokens: tokens + OUTPUT_TOKENS,
    };
    const events = [
      { type: "response.created", response: { id } },
      ...output.flatMap((item) => [
        { type: "response.output_item.added", item },
        { type: "response.output_item.done", item },
      ]),
      { type: "response.completed", response: { id, usage } },
    ];
    return { whole: { id, output, usage }, stream: events.map(namedEvent) };
  },
};

/** A `hosted` call is one that the provider has already run. Text as input makes a free-form call. */
function responsesItem({ id, name, namespace, input, hosted }) {
  if (hosted) return { id, type: `${name}_call`, status: "completed", action: input };
  if (typeof input === "string") return { id, call_id: id, type: "custom_tool_call", name, input };
  return { id, call_id: id, type: "function_call", name, namespace, arguments: JSON.stringify(input) };
}

const chatCompletions = {
  messages: (body) => body.messages,
  encode({ id, text, calls, tokens }, model) {
    const message = { role: "assistant", content: text };
    if (calls.length > 0) {
      message.tool_calls = calls.map((call, index) => ({
        index,
        id: call.id,
        type: "function",
        function: { name: call.name, arguments: JSON.stringify(call.input) },
      }));
    }
    const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
    const usage = {
      prompt_tokens: tokens,
      completion_tokens: OUTPUT_TOKENS,
      total_tokens: tokens + OUTPUT_TOKENS,
    };
    const envelope = (object, choice) => ({
      id,
      object,
      model,
      created: 0,
      choices: [{ index: 0, ...choice }],
    });
    const chunks = [
      envelope("chat.completion.chunk", { delta: message }),
      { ...envelope("chat.completion.chunk", { delta: {}, finish_reason }), usage },
    ];
    return {
      whole: { ...envelope("chat.completion", { message, finish_reason }), usage },
      stream: [...chunks.map((chunk) => JSON.stringify(chunk)), "[DONE]"].map((data) => `data: ${data}\n\n`),
    };
  },
};

const gemini = {
  messages: (body) => [
    { role: "system", content: body.systemInstruction?.parts },
    ...body.contents.map(({ role, parts }) => ({ role: role === "model" ? "assistant" : role, parts })),
  ],
  encode({ text, calls, tokens }) {
    const parts = [
      ...(text ? [{ text }] : []),
      ...calls.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } })),
    ];
    const whole = {
      candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: tokens, totalTokenCount: tokens + OUTPUT_TOKENS },
    };
    return { whole, stream: [`data: ${JSON.stringify(whole)}\n\n`] };
  },
};

function namedEvent(event) {
  return `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
}

const WIRE_BY_PATH = {
  "/v1/messages": anthropic,
  "/v1/responses": responses,
  "/v1/chat/completions": chatCompletions,
};

/** Gemini's path also names the model. */
export function wireAt(path) {
  return /:(streamG|g)enerateContent$/.test(path) ? gemini : WIRE_BY_PATH[path];
}
