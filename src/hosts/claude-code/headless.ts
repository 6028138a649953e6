import { type Headless, jsonLines, modelArgs, total } from "../headless.ts";

interface Event {
  type: string;
  model?: string;
  message?: { content?: { type: string; name: string; input: unknown }[] };
  subtype?: string;
  is_error?: boolean;
  result?: string;
  total_cost_usd?: number;
  modelUsage?: Record<string, Record<string, number | undefined>>;
}

const LOCAL_TOOLS = ["Bash", "Read", "Write", "Edit", "Glob", "Grep", "Skill", "Agent"];
const TOKEN_KINDS = ["inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"];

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
      toolUses: events
        .flatMap(({ type, message }) => (type === "assistant" ? (message?.content ?? []) : []))
        .filter(({ type }) => type === "tool_use")
        .map(({ name, input }) => ({ tool: name, input: JSON.stringify(input) })),
      // Unlike `usage`, `modelUsage` counts subagents too.
      tokens: total(
        Object.values(result?.modelUsage ?? {}).flatMap((usage) => TOKEN_KINDS.map((kind) => usage[kind])),
      ),
      costUsd: result?.total_cost_usd,
      model: events.find(({ model }) => model)?.model,
      failure: result ? failure : "The host printed no result.",
    };
  },
};
