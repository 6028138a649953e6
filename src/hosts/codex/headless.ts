import { type Headless, jsonLines, modelArgs, total } from "../headless.ts";

interface Event {
  type: string;
  item?: {
    type: string;
    text?: string;
    command?: string;
    changes?: unknown;
    query?: string;
    arguments?: unknown;
  };
  usage?: { input_tokens: number; output_tokens: number };
  error?: { message: string };
}

const NOT_TOOLS = ["agent_message", "reasoning", "error"];

export const headless: Headless = {
  args: (model, { OPENAI_BASE_URL }) => [
    "exec",
    "--json",
    "--skip-git-repo-check",
    "--sandbox",
    "workspace-write",
    ...modelArgs(model),
    // Codex ignores the variable itself, and would send the key to its default endpoint.
    ...(OPENAI_BASE_URL ? ["--config", `openai_base_url=${JSON.stringify(OPENAI_BASE_URL)}`] : []),
  ],
  variables: () => ["CODEX_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"],
  env: {},
  read(stdout) {
    const events = jsonLines<Event>(stdout);
    const items = events.flatMap(({ type, item }) => (type === "item.completed" && item ? [item] : []));
    const end = events.findLast(({ type }) => type === "turn.completed" || type === "turn.failed");
    return {
      reply: items.findLast(({ type }) => type === "agent_message")?.text ?? "",
      toolUses: items
        .filter(({ type }) => !NOT_TOOLS.includes(type))
        .map((item) => ({
          tool: item.type,
          input: JSON.stringify(item.command ?? item.changes ?? item.query ?? item.arguments ?? {}),
        })),
      // Usage is a running total for the thread, and `input_tokens` includes the cached ones.
      tokens: total([end?.usage?.input_tokens, end?.usage?.output_tokens]),
      failure: end ? end.error?.message : "The host did not finish its turn.",
    };
  },
};
