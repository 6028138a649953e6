// The Messages API, as far as the relay needs it: a request as passages of text, and a reply on the wire.
import { randomUUID } from "node:crypto";

interface Block {
  readonly type: string;
  readonly text?: string;
  readonly id?: string;
  readonly name?: string;
  readonly input?: unknown;
  readonly tool_use_id?: string;
  readonly is_error?: boolean;
  readonly content?: Content;
}

type Content = string | readonly Block[];

export interface Tool {
  readonly name: string;
  readonly description?: string;
  readonly input_schema?: {
    readonly properties?: Readonly<Record<string, { readonly type?: string }>>;
    readonly required?: readonly string[];
  };
}

export interface ModelRequest {
  readonly model: string;
  readonly stream?: boolean;
  readonly system?: Content;
  readonly tools?: readonly Tool[];
  readonly messages: readonly { readonly role: string; readonly content: Content }[];
}

export interface Reply {
  readonly text: string;
  readonly calls: readonly { readonly name: string; readonly input: object }[];
}

/** One piece of a request, as the answering agent is shown it. */
export interface Passage {
  readonly heading: string;
  readonly text: string;
  /** Whether the model wrote it. */
  readonly own?: boolean;
}

/** The API takes this line out of the system prompt before any model sees it. */
const BILLING = "x-anthropic-billing-header:";

const blocksOf = (content: Content = []): readonly Block[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

const textOf = ({ type, text }: Block) => text ?? `[${type}, which the relay cannot show]`;

export function passagesOf({ system, tools = [], messages }: ModelRequest): Passage[] {
  const blocks = messages.flatMap(({ role, content }) => blocksOf(content).map((block) => ({ role, block })));
  const called = new Map(blocks.map(({ block }) => [block.id, block.name]));
  const ofMessage = ({ role, block }: (typeof blocks)[number]): Passage => {
    if (block.type === "tool_use")
      return { heading: `your call of ${block.name}`, text: JSON.stringify(block.input), own: true };
    if (block.type !== "tool_result")
      return { heading: role, text: textOf(block), own: role === "assistant" };
    const heading = `${block.is_error ? "error from" : "result of"} ${called.get(block.tool_use_id)}`;
    return { heading, text: blocksOf(block.content).map(textOf).join("\n") };
  };
  return [
    ...blocksOf(system)
      .map((block) => ({ heading: "system prompt", text: textOf(block) }))
      .filter(({ text }) => !text.startsWith(BILLING)),
    ...tools.map(({ name, description = "", input_schema }) => ({
      heading: `tool ${name}`,
      text: `${description}\nArguments: ${JSON.stringify(input_schema?.properties ?? {})}\nRequired: ${input_schema?.required?.join(", ") ?? "none"}`,
    })),
    ...blocks.map(ofMessage),
  ];
}

/** The first message, which stays as it is for as long as a context lasts. */
export function openingOf({ messages }: ModelRequest): string {
  return blocksOf(messages[0]?.content).map(textOf).join("\n");
}

/** A question that a host asks beside the conversation, such as for a title. */
export function isAside({ tools = [], messages }: ModelRequest): boolean {
  return tools.length === 0 && messages.length === 1;
}

export function countReplies({ messages }: ModelRequest): number {
  return messages.filter(({ role }) => role === "assistant").length;
}

/** Hosts compact by the tokens that a reply reports, so an estimate is better than none. */
export const estimateTokens = (bytes: number) => Math.ceil(bytes / 4);

const uniqueId = (prefix: string) => `${prefix}_${randomUUID().replaceAll("-", "")}`;

export function encodeReply({ text, calls }: Reply, { model, stream }: ModelRequest, requestBytes: number) {
  const content = [
    ...(text ? [{ type: "text", text }] : []),
    ...calls.map((call) => ({ type: "tool_use", id: uniqueId("toolu"), ...call })),
  ];
  const stop_reason = calls.length > 0 ? "tool_use" : "end_turn";
  const usage = {
    input_tokens: estimateTokens(requestBytes),
    output_tokens: estimateTokens(JSON.stringify(content).length),
  };
  const message = { id: uniqueId("msg"), type: "message", role: "assistant", model, usage };
  if (!stream)
    return { type: "application/json", body: JSON.stringify({ ...message, content, stop_reason }) };

  const events = [
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    ...content.flatMap((block, index) => {
      const [empty, delta] =
        "input" in block
          ? [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }]
          : [{ text: "" }, { type: "text_delta", text }];
      return [
        { type: "content_block_start", index, content_block: { ...block, ...empty } },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ];
    }),
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
  const body = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
  return { type: "text/event-stream", body };
}
