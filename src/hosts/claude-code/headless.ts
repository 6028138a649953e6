import { type Act, type Headless, jsonLines, modelArgs, total } from "../headless.ts";

interface Block {
  type: string;
  text?: string;
  id?: string;
  name: string;
  input: unknown;
  tool_use_id?: string;
  content?: string | Block[];
}

interface Event {
  type: string;
  model?: string;
  message?: { content?: string | Block[] };
  subtype?: string;
  is_error?: boolean;
  result?: string;
  total_cost_usd?: number;
  modelUsage?: Record<string, Record<string, number | undefined>>;
}

const LOCAL_TOOLS = ["Bash", "Read", "Write", "Edit", "Glob", "Grep", "Skill", "Agent"];
const TOKEN_KINDS = ["inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"];
/** The default model is offered no Glob or Grep (2.1.358), and a subagent would need an agent of its own. */
const RELAYED_TOOLS = ["Bash", "Read", "Write", "Edit", "Skill"];
const A_DAY_MS = `${24 * 60 * 60 * 1000}`;

export const headless: Headless = {
  // Tools are approved by name because 2.1.358 refuses to skip permissions for root, which CI often is.
  args: (model) => [
    ...["--print", "--output-format", "stream-json", "--verbose"],
    ...modelArgs(model),
    ...["--permission-mode", "default", "--allowedTools", ...LOCAL_TOOLS],
  ],
  variables: () => [
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_BASE_URL",
    "CLAUDE_CODE_OAUTH_TOKEN",
  ],
  env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  read(stdout) {
    const events = jsonLines<Event>(stdout);
    const result = events.findLast(({ type }) => type === "result");
    const failure = result?.is_error ? result.result || result.subtype || "The host failed." : undefined;
    return {
      reply: result?.result ?? "",
      acts: actsOf(events),
      // Unlike `usage`, `modelUsage` counts subagents too.
      tokens: total(
        Object.values(result?.modelUsage ?? {}).flatMap((usage) => TOKEN_KINDS.map((kind) => usage[kind])),
      ),
      costUsd: result?.total_cost_usd,
      model: events.find(({ model }) => model)?.model,
      failure: result ? failure : "The host printed no result.",
    };
  },
  dialogue: {
    args: ["--input-format", "stream-json"],
    message: (content) => JSON.stringify({ type: "user", message: { role: "user", content } }),
    endsTurn: (line) => jsonLines<Event>(line)[0]?.type === "result",
    resets: {
      compact: { command: "/compact", proof: '"compact_boundary"' },
      clear: { command: "/clear", proof: '"conversation_reset"' },
    },
  },
  plugin: { manifest: ".claude-plugin/plugin.json", args: (dir) => ["--plugin-dir", dir] },
  relay: {
    args: ["--tools", RELAYED_TOOLS.join(",")],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      API_TIMEOUT_MS: A_DAY_MS,
      API_FORCE_IDLE_TIMEOUT: "0",
      CLAUDE_STREAM_FIRST_BYTE_TIMEOUT_MS: A_DAY_MS,
    }),
  },
};

function actsOf(events: readonly Event[]): Act[] {
  const blocksOf = (role: string) =>
    events.flatMap(({ type, message }) =>
      type === role && Array.isArray(message?.content) ? message.content : [],
    );
  const results = new Map(
    blocksOf("user").map(({ tool_use_id, content = "" }) => [
      tool_use_id,
      typeof content === "string" ? content : content.map(({ text }) => text).join("\n"),
    ]),
  );
  return blocksOf("assistant").flatMap(({ type, text, id, name, input }): Act[] => {
    if (type === "tool_use") return [{ tool: name, input: JSON.stringify(input), result: results.get(id) }];
    return text ? [{ said: text }] : [];
  });
}
